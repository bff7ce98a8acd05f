"""SCIP, the integer programming solver inside OR-Tools."""

import time
from collections.abc import Mapping
from math import ceil, floor
from typing import Any

from gridproof.contracts import Ability, Parameter, Run
from gridproof.errors import BackendError
from gridproof.formats.models.answers import Answer, Verdict
from gridproof.models.cp import Cp
from gridproof.support.parameters import as_text

from ._rerun import Rerun


class Scip(Rerun):
    name = "scip"
    takes = frozenset({"linear", "at-most-one"})
    abilities = frozenset({Ability.MAXIMISE, Ability.LIST, Ability.SEEDS})
    distribution = "ortools"

    def solver_version(self) -> str:
        from ._scip_parameters import scip_version

        return f"{scip_version()}, ortools {self.version()}"

    def known_parameters(self) -> Mapping[str, Parameter]:
        from ._scip_parameters import scip_parameters

        return scip_parameters()

    def load(self) -> None:
        import ortools.linear_solver.pywraplp  # noqa: F401

    def maximise(self, problem: Any, run: Run) -> None:
        self.solutions(problem, 1, run)  # SCIP has nothing else to show while it works
        super().maximise(problem, run)

    def ask(self, model: Cp, run: Run, seconds: float | None) -> Answer:
        from ortools.linear_solver.pywraplp import MPSolverParameters

        end, settings = seconds and time.monotonic() + seconds, MPSolverParameters()
        settings.SetDoubleParam(settings.RELATIVE_MIP_GAP, 0)
        with run.phase("load"):
            solver = self._loaded(model, run.seed or 0)
        if end:
            solver.SetTimeLimit(max(ceil(1000 * (end - time.monotonic())), 1))
        if (status := solver.Solve(settings)) == solver.INFEASIBLE:
            return Answer(Verdict.UNSATISFIABLE)
        is_late = end and status != solver.OPTIMAL and time.monotonic() >= end
        if status not in (solver.OPTIMAL, solver.FEASIBLE):
            return Answer(Verdict.TIMEOUT if is_late else Verdict.UNKNOWN)
        run.statistics({"nodes": solver.nodes(), "iterations": solver.iterations()})
        if model.objective is not None:
            run.bound(model.offset + floor(solver.Objective().BestBound() + 1e-6))
        values = dict(enumerate(round(variable.solution_value()) for variable in solver.variables()))
        return Answer(Verdict.TIMEOUT if is_late else Verdict.SATISFIABLE, values)

    def _loaded(self, cp: Cp, seed: int) -> Any:
        from ortools.linear_solver.pywraplp import Solver

        solver = Solver.CreateSolver("SCIP")
        chosen = {"randomization/randomseedshift": seed % 2**30, **self.chosen_parameters}
        lines = "\n".join(f"{name} = {as_text(value)}" for name, value in chosen.items())
        if not solver.SetSolverSpecificParametersAsString(lines):
            raise BackendError("SCIP refused its parameters")
        variables = [solver.IntVar(low, high, "") for low, high in cp.bounds]
        for terms, low, high in (*cp.linear, *((dict.fromkeys(group, 1), 0, 1) for group in cp.at_most_one)):
            row = solver.Constraint(low, high)
            for variable, weight in terms.items():
                row.SetCoefficient(variables[variable], weight)
        if cp.objective is not None:
            solver.Maximize(solver.Sum([weight * variables[variable] for variable, weight in cp.objective.items()]))
        return solver


PLUGINS = [Scip()]
