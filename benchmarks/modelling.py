"""Stating and solving models, beside CPMpy on the same solvers: python benchmarks/modelling.py TOP1465 [SOLVER]

Both clocks run from the first variable to the answer, in a warm process. Each time is the best of three.
"""

import random
import sys
from functools import partial
from itertools import islice, pairwise, product
from operator import lt

import cpmpy
from harness import best_of, heading, row

import gridproof as gp
from gridproof import modelling

SOLVERS = {"cadical195": ("pysat:cadical195", {}), "cpsat": ("ortools", {"num_workers": 1})}


class Ours:
    all_different, table = staticmethod(modelling.all_different), staticmethod(modelling.table)

    def __init__(self):
        self.model = modelling.Model()
        self.add = self.model.add

    def grid(self, rows, columns, low, high):
        return self.model.grid(rows, columns, range(low, high + 1))

    def solve(self, backend):
        return bool(gp.solve(self.model, backend=backend, first=True, jobs=1).found)


class Theirs:
    all_different, table = cpmpy.AllDifferent, cpmpy.Table

    def __init__(self):
        self.model = cpmpy.Model()
        self.add = self.model.add

    def grid(self, rows, columns, low, high):
        return cpmpy.intvar(low, high, (rows, columns)).tolist()

    def solve(self, backend):
        solver, settings = SOLVERS[backend]
        return self.model.solve(solver=solver, **settings)


def latin_square(library, side):
    x = library.grid(side, side, 1, side)
    library.add([library.all_different(list(line)) for line in (*x, *zip(*x))])
    return x


def sudoku(puzzle, library):
    x = latin_square(library, 9)
    for top, left in product((0, 3, 6), repeat=2):
        library.add(library.all_different([cell for line in x[top : top + 3] for cell in line[left : left + 3]]))
    library.add([x[cell // 9][cell % 9] == given for cell, given in enumerate(puzzle.cells) if given])
    return x


def killer(puzzle, library):
    x = sudoku(puzzle, library)
    for cage in puzzle.rules:
        cells = [x[cell.row - 1][cell.column - 1] for cell in cage.cells]
        library.add([library.all_different(cells), sum(cells) == cage.total])


def futoshiki(solution, seed, library):
    """Half of the signs that a solved grid has in its rows and columns, and no givens."""
    x, generator = latin_square(library, 9), random.Random(seed)
    for line in solution.houses()[:18]:
        for pair in generator.sample(list(pairwise(line)), 4):
            library.add(lt(*(x[cell // 9][cell % 9] for cell in sorted(pair, key=solution.cells.__getitem__))))


def queens(side, library):
    (columns,) = library.grid(1, side, 0, side - 1)
    library.add([library.all_different([c + slope * r for r, c in enumerate(columns)]) for slope in (0, 1, -1)])


def state_and_solve(library, problems, backend):
    for state in problems:
        state(modeller := library())
        assert modeller.solve(backend)


classics = list(islice(gp.read_sudokus(sys.argv[1]), 20))
killers = [each.puzzle for each in gp.generate(5, variant="killer", seed=1)]
families = {
    "Sudoku, first 20 of top1465": [partial(sudoku, each) for each in classics],
    "killer, 5 generated": [partial(killer, each) for each in killers],
    "Futoshiki 9x9, 5": [partial(futoshiki, gp.solve(each).solution, seed) for seed, each in enumerate(classics[:5])],
    "queens 8 to 12": [partial(queens, side) for side in range(8, 13)],
}
heading("models", "solver", "gridproof, ms each", "CPMpy, ms each", "ratio")
for backend, (name, problems) in product(sys.argv[2:] or SOLVERS, families.items()):
    tasks = (partial(state_and_solve, library, problems, backend) for library in (Ours, Theirs))
    ours, theirs = (1000 * seconds / len(problems) for seconds in best_of(3, *tasks))
    row(name, backend, ours, theirs, ours / theirs)
