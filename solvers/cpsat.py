"""CP-SAT, from OR-Tools."""

from collections.abc import Callable, Mapping
from math import floor
from typing import Any, Self

from gridproof.contracts import Ability, Parameter, Run, SearchBackend
from gridproof.errors import BackendError, GaveUp, require
from gridproof.models.cp import EVERY_CONSTRAINT, Cp
from gridproof.models.cp_sat import to_cp_sat

#: With these in other hands, a listing could miss solutions and still be called complete, or Ctrl-C be lost.
_RESERVED = {
    "catch_sigint_signal",
    "enumerate_all_solutions",
    "instantiate_all_variables",
    "keep_all_feasible_solutions_in_presolve",
    "stop_after_first_solution",
}
#: Each of these starts the parallel search, which enumerates wrongly.
_PARALLEL = ("interleave_search", "subsolvers", "filter_subsolvers", "use_lns_only", "use_ls_only")
_FINISHED = ("OPTIMAL", "INFEASIBLE")
_MOST_REPEATS = 200
_GAVE_UP = "CP-SAT stopped at a limit of its own"


class CpSat(SearchBackend):
    name = "cpsat"
    takes = EVERY_CONSTRAINT
    abilities = frozenset({Ability.MAXIMISE, Ability.LIST, Ability.SEEDS})
    distribution = "ortools"

    def solver_version(self) -> str:
        return f"CP-SAT, ortools {self.version()}"

    def known_parameters(self) -> Mapping[str, Parameter]:
        return {name: parameter for name, field in _fields().items() if (parameter := _parameter(field))}

    def configured(self, parameters: Mapping[str, object], label: str | None = None) -> Self:
        reserved = ", ".join(sorted(_RESERVED.intersection(parameters)))
        require(not reserved, f"cpsat sets {reserved} itself, since its claims depend on that")
        configured = super().configured(parameters, label)
        if parameters:  # only CP-SAT knows their ranges, and which go together
            trial = configured._solver(Cp(), Run())
            trial.parameters.log_search_progress = False
            refused = trial.status_name(trial.solve(to_cp_sat(Cp()))) == "MODEL_INVALID"
            require(not refused, f"cpsat refuses these parameters: {trial.solution_info()}")
        return configured

    def load(self) -> None:
        import ortools.sat.python.cp_model  # noqa: F401

        if self.chosen_parameters:
            _fields()

    def solutions(self, problem: Cp, limit: int | None, run: Run) -> None:
        solver, model = self._solver(problem, run), _model(problem, run)
        several = solver.parameters.num_workers != 1 or any(map(self.chosen_parameters.get, _PARALLEL))
        (_one_by_one if several else _enumerate)(solver, model, problem, limit, run)

    def maximise(self, problem: Cp, run: Run) -> None:
        solver, model = self._solver(problem, run), _model(problem, run)
        if run.best is not None:
            for variable, (cell, value) in problem.primary.items():
                hint = run.best[cell] if value is None else int(run.best[cell] == value)
                model.add_hint(model.get_int_var_from_proto_index(variable), hint)
        solver.best_bound_callback = lambda bound: run.bound(floor(bound + 1e-6))
        # With any other status the final bound is not a bound at all.
        status = _search(solver, model, run, run.found)
        if status in ("OPTIMAL", "FEASIBLE"):
            run.bound(floor(solver.best_objective_bound + 1e-6))
        elif status == "INFEASIBLE":
            run.bound(-1)
        if status not in _FINISHED:
            raise GaveUp(_GAVE_UP)

    def _solver(self, problem: Cp, run: Run) -> Any:
        from ortools.sat.python.cp_model import CpSolver

        solver = CpSolver()
        settings = solver.parameters
        # One worker repeats its search, and on few cores several leave out the search with the full LP.
        settings.num_workers = 0 if "num_search_workers" in self.chosen_parameters else 1
        settings.random_seed = (run.seed or 0) % 2**31
        settings.catch_sigint_signal = False
        if problem.objective is not None and problem.bound_first:
            settings.use_objective_lb_search = True
        elif problem.objective is not None or any(len(row.terms) > 64 for row in problem.linear):
            settings.linearization_level = 2  # counting arguments need the LP to see every constraint
        elif problem.all_different:  # on such puzzles a full presolve takes longer than the search
            settings.symmetry_level, settings.cp_model_probing_level, settings.max_presolve_iterations = 0, 1, 1
        if run.effort is not None:
            settings.max_deterministic_time = run.effort
        for name, value in self.chosen_parameters.items():
            field = _fields()[name]
            if field.is_repeated:
                getattr(settings, name).extend(str(value).split("+"))
            else:
                setattr(
                    settings, name, getattr(type(getattr(settings, name)), str(value)) if field.enum_type else value
                )
        return solver


def _fields() -> Mapping[str, Any]:
    from ortools.sat.sat_parameters_pb2 import SatParameters

    return dict(SatParameters.DESCRIPTOR.fields_by_name)


def _parameter(field: Any) -> Parameter | None:
    """A list of names, such as `subsolvers`, is written with plus signs. Other lists cannot be set."""
    if field.name in _RESERVED or (field.is_repeated and field.type != field.TYPE_STRING):
        return None
    if field.enum_type:
        return Parameter(choices=list(field.enum_type.values_by_name))
    return {
        field.TYPE_BOOL: Parameter(bool),
        field.TYPE_INT32: Parameter(int, -(2**31), 2**31 - 1),
        field.TYPE_INT64: Parameter(int, -(2**63), 2**63 - 1),
        field.TYPE_DOUBLE: Parameter(float),
        field.TYPE_STRING: Parameter(str),
    }.get(field.type)


def _model(problem: Cp, run: Run) -> Any:
    with run.phase("load"):
        return to_cp_sat(problem)


def _enumerate(solver: Any, model: Any, problem: Cp, limit: int | None, run: Run) -> None:
    """Solutions that differ only in helper variables are one. If those come too often, forbid them and start again."""
    solver.parameters.enumerate_all_solutions = limit != 1
    seen: set[tuple[int, ...]] = set()
    forbidden: set[tuple[int, ...]] = set()
    repeats = 0

    def is_repeating() -> bool:
        return repeats > _MOST_REPEATS + len(seen)

    def report(values: list[int]) -> None:
        nonlocal repeats
        if (primary := tuple(values[v] for v in problem.primary)) in seen:
            repeats += 1
        elif len(seen) != limit:
            seen.add(primary)
            run.found(values)
        if len(seen) == limit or is_repeating():
            solver.stop_search()

    while _search(solver, model, run, report) not in _FINISHED and len(seen) != limit:
        if not is_repeating():
            raise GaveUp(_GAVE_UP)
        if not problem.primary:
            return
        model.add_forbidden_assignments(_primary(model, problem), sorted(seen - forbidden))
        forbidden, repeats = set(seen), 0


def _primary(model: Any, problem: Cp) -> list[Any]:
    return list(map(model.get_int_var_from_proto_index, problem.primary))


def _one_by_one(solver: Any, model: Any, problem: Cp, limit: int | None, run: Run) -> None:
    """Forbid each solution and solve again, which is sound with any number of workers."""
    primary, found = _primary(model, problem), 0
    while found != limit and (status := _search(solver, model, run, lambda values: None)) != "INFEASIBLE":
        if status not in ("OPTIMAL", "FEASIBLE"):
            raise GaveUp(_GAVE_UP)
        run.found(values := list(solver.response_proto.solution))
        if not primary:
            return
        model.add_forbidden_assignments(primary, [[values[variable] for variable in problem.primary]])
        found += 1


def _search(solver: Any, model: Any, run: Run, report: Callable[[list[int]], None]) -> str:
    from ortools.sat.python.cp_model import CpSolverSolutionCallback

    class Listener(CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            report(list(self.response_proto.solution))

    status = str(solver.status_name(solver.solve(model, Listener())))
    if status == "MODEL_INVALID":
        raise BackendError(f"CP-SAT refused the model: {solver.solution_info()}")
    run.statistics({"conflicts": solver.num_conflicts, "decisions": solver.num_branches})
    return status


PLUGINS = [CpSat()]
