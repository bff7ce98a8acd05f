"""Asking a SAT solver which candidates some clauses rule out, and by which of their parts."""

from collections.abc import Sequence

from pysat.solvers import Minisat22

from gridproof.models.to_cnf import Clauses
from gridproof.sudoku.cores import shrunk
from gridproof.sudoku.hinting.position import Candidate

#: The conflicts that one question gets. If they do not settle it, the candidate stays.
CONFLICTS = 300


class Formula:
    """Clauses in a solver that can be stopped after so many conflicts. A candidate without a literal is ruled out."""

    def __init__(self, clauses: Clauses, literals: dict[Candidate, int], switches: Sequence[int] = ()) -> None:
        self._solver = Minisat22(bootstrap_with=clauses.cnf.clauses)
        self._solver.set_phases([-switch for switch in switches])
        self._literals, self._switches = literals, switches
        self._models: dict[tuple[int, ...], list[set[int]]] = {}

    def strike_all_but(self, candidates: Sequence[set[int]]) -> None:
        for cell, value in [(cell, value) for cell, value in self._literals if value not in candidates[cell]]:
            self._solver.add_clause([-self._literals.pop((cell, value))])

    def ruled_out(self, candidates: Sequence[Candidate], parts: Sequence[int] = ()) -> list[Candidate]:
        """Of all the wrong candidates in the parts' cells. A model clears those in it, for as long as all are left."""
        asked = {self._literals[each] for each in candidates if each in self._literals}
        models = self._models[tuple(parts)] = [each for each in self._models.get(tuple(parts), ()) if each <= asked]
        unseen, found = asked.difference(*models), []
        for candidate in candidates:
            if candidate not in self._literals:
                found.append(candidate)
            elif self._literals[candidate] in unseen:
                self._solver.set_phases([each if each in unseen else -each for each in asked])
                if is_possible := self._solve(candidate, parts, CONFLICTS):
                    models.append(asked.intersection(self._solver.get_model()))
                    unseen -= models[-1]
                elif is_possible is not None:
                    found.append(candidate)
        return found

    def core(self, candidate: Candidate, parts: Sequence[int], conflicts: int) -> list[int] | None:
        """Some of the parts that rule the candidate out, if that is shown in time."""
        if self._solve(candidate, parts, conflicts) is not False:
            return None
        used = set(self._solver.get_core() or ())
        return [part for part in parts if self._switches[part] in used]

    def smallest(self, candidate: Candidate, core: Sequence[int], conflicts: int) -> list[int]:
        return shrunk(core[::-1], lambda kept: self.core(candidate, kept, conflicts))[::-1]

    def _solve(self, candidate: Candidate, parts: Sequence[int], conflicts: int) -> bool | None:
        self._solver.conf_budget(conflicts)
        verdict: bool | None = self._solver.solve_limited(
            [self._literals[candidate], *(self._switches[part] for part in parts)]
        )
        return verdict
