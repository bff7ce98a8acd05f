"""The options of the python-sat engines that have any. The engines themselves ignore most mistakes in silence."""

from gridproof.contracts import Parameter

_SWITCH, _SHARE, _COUNT = Parameter(bool), Parameter(float, 0, 1), Parameter(int, 0, 2 * 10**9)
_DECAY = Parameter(float, 1e-9, 1)
_GLUCOSE = {
    "rnd-seed": Parameter(int, 1, 2 * 10**9),
    "rnd-freq": _SHARE,
    **dict.fromkeys(("rnd-init-act", "rnd-pol", "rnd-first-descent"), _SWITCH),
}
_ERGO = {
    "emulate": Parameter(choices=("m2.0", "m2.2", "g3", "g4.2")),
    "restart-policy": Parameter(choices=("geom", "luby", "arif", "gluc")),
    "restart-first": Parameter(int, 1, 2 * 10**9),
    "restart-inc": Parameter(float, 1),
    "jw-mode": Parameter(choices=("none", "act", "pol-soft", "pol-hard", "full-soft", "full-hard")),
    "reducedb-policy": Parameter(choices=("standard", "aggressive")),
    "reduce-by": _SHARE,
    **dict.fromkeys(("cla-decay", "var-decay"), _DECAY),
    **dict.fromkeys(("min-learnts", "adapt-at"), _COUNT),
    **dict.fromkeys(("ccmin-mode", "phase-saving"), Parameter(int, 0, 2)),
    **dict.fromkeys(("keep-bin", "lcm", "glucose-bump"), _SWITCH),
}
#: By the versions that have them: a switch, or `name:low..high`. Those that change the proof's format are left out.
_CADICAL = {
    "153": "checkproof",
    "153 195": """
        conditionreleff:1..100000 coverreleff:1..100000 elimaxeff:0.. elimineff:0.. elimreleff:1..100000 probeint:1..
        probemaxeff:0.. probemineff:0.. probereleff:1..100000 proberounds:1..16 reduceint:10..1000000 reluctant:0..
        rephase restartmargin:0..100 stabilizefactor:101.. stabilizeint:1.. stabilizemaxint:1.. subsumeint:1..
        subsumereleff:1..100000 ternarymaxeff:0.. ternarymineff:1.. ternaryreleff:1..100000 transredreleff:1..100000
        vivifymaxeff:0.. vivifymineff:0.. vivifyredeff:0..1000 vivifyreleff:1..100000 walkreleff:1..100000
    """,
    "153 195 300": """
        arena arenacompact arenasort arenatype:1..3 block blockmaxclslim:1.. blockminclslim:2.. blockocclim:1.. bump
        bumpreason bumpreasondepth:1..3 check checkassumptions checkconstraint checkfailed checkfrozen checkwitness
        chrono:0..2 chronoalways chronolevelim:0.. chronoreusetrail compact compactint:1.. compactlim:0..1000
        compactmin:1.. condition conditionint:1.. conditionmaxeff:0.. conditionmaxrat:1.. conditionmineff:0.. cover
        covermaxclslim:1.. covermaxeff:0.. coverminclslim:2.. covermineff:0.. decompose decomposerounds:1..16
        deduplicate eagersubsume eagersubsumelim:1..1000 elim elimands elimbackward elimboundmax:-1..2000000
        elimboundmin:-1..2000000 elimclslim:2.. elimequivs elimint:1.. elimites elimlimited elimocclim:0..
        elimprod:0..10000 elimrounds:1..512 elimsubst elimsum:0..10000 elimxorlim:2..27 elimxors emagluefast:1..
        emaglueslow:1.. emajump:1.. emalevel:1.. emasize:1.. ematrailfast:1.. ematrailslow:1.. flush flushfactor:1..1000
        flushint:1.. forcephase inprocessing instantiate instantiateclslim:2.. instantiateocclim:1.. instantiateonce
        lucky minimize minimizedepth:0..1000 phase probe probehbr profile:0..4 radixsortlim:0.. realtime reduce
        reducetarget:10..100 reducetier1glue:1.. reducetier2glue:1.. reluctantmax:0.. rephaseint:1.. report reportall
        reportsolve restart restartint:1.. restartreusetrail restoreall:0..2 restoreflush reverse score
        scorefactor:500..1000 seed:0.. shrink:0..3 shrinkreap shuffle shufflequeue shufflerandom shufflescores stabilize
        stabilizeonly subsume subsumebinlim:0.. subsumeclslim:0.. subsumelimited subsumemaxeff:0.. subsumemineff:0..
        subsumeocclim:0.. subsumestr target:0..2 terminateint:0..10000 ternary ternarymaxadd:0..10000 ternaryocclim:1..
        ternaryrounds:1..16 transred transredmaxeff:0.. transredmineff:0.. vivify vivifyonce:0..2 walk walkmaxeff:0..
        walkmineff:0..10000000 walknonstable walkredundant
    """,
    "195": "ilb ilbassumptions",
    "195 300": "checkproof:0..3 externallrat otfs stats vivifyinst",
    "300": """
        backbone:0..2 backboneeffort:0..100000 backbonemaxrounds:0..100000 backbonerounds:0..100000
        backbonethresh:0..1000000000 bumpreasonlimit:1.. bumpreasonrate:1.. conditioneffort:1..100000 congruence
        congruenceand congruenceandarity:2..50000000 congruencebinaries congruenceite congruencexor
        congruencexorarity:2..31 congruencexorcounts:1..5000000 covereffort:1..100000 deduplicateallinit elimdef
        elimdefcores:1..100 elimdefticks:0.. elimeffort:1..100000 elimmaxeff:0.. elimmineff:0.. emadecisions:1..
        exteagerreasons exteagerrecalc factor factorcandrounds:0.. factorcheck:0..2 factordelay:0..12
        factoreffort:0..1000000 factoriniticks:1..1000000 factorsize:2.. factorthresh:0..100 factorunbump fastelim
        fastelimbound:1..1000 fastelimclslim:2.. fastelimocclim:1.. fastelimrounds:1..512 ilb:0..2 incdecay:0..4
        incdecayint:1.. inprobeint:1.. inprobing luckyassumptions luckyearly luckylate minimizeticks preprocessinit:0..
        preprocesslight probeeffort:1..100000 probethresh:0..100 randec randecfocused randecinit:2.. randecint:0..
        randeclength:1..1000000000 randecstable recomputetier reduceinit:1..1000000 reduceint:2..1000000 reduceopt:0..2
        reluctant reluctantint:0.. rephase:0..2 restartmarginfocused:0..25 restartmarginstable:0..25 stabilizeinit:1..
        stubbornIOfocused subsumeeffort:1..100000 sweep sweepclauses:0.. sweepcomplete sweepcountbinary sweepdepth:0..
        sweepeffort:0..10000 sweepfliprounds:0.. sweepmaxclauses:2.. sweepmaxdepth:1.. sweepmaxvars:2.. sweeprand
        sweepthresh:0..100 sweepvars:0.. ternaryeffort:1..100000 ternarythresh:0..100 tier1limit:0..100
        tier1minglue:0..100 tier2limit:0..100 tier2minglue:0..100 transredeffort:1..100000 vivifycalctier vivifydemote
        vivifyeffort:0..100000 vivifyflush vivifyirred vivifyirredeff:1..100 vivifyretry:0..5 vivifyschedmax:10..
        vivifythresh:0..100 vivifytier1 vivifytier1eff:0..100 vivifytier2 vivifytier2eff:1..100 vivifytier3
        vivifytier3eff:1..100 walkeffort:1..100000 walkfullocc warmup
    """,
}


def options_of(engine: str) -> dict[str, Parameter]:
    if not engine.startswith("cadical"):
        return {"glucose42": _GLUCOSE, "ergo": _ERGO}.get(engine, {})
    version = engine.removeprefix("cadical")
    return dict(_option(word) for versions, words in _CADICAL.items() if version in versions for word in words.split())


def _option(word: str) -> tuple[str, Parameter]:
    name, _, span = word.partition(":")
    low, _, high = span.partition("..")
    return name, Parameter(int, int(low), int(high or _COUNT.high)) if span else _SWITCH
