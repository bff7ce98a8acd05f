"""Diagonals in three dimensions: python cubes.py SIDE [CERTIFICATE]

Each cube of an n by n by n block may hold one of its four space diagonals, and no two diagonals may touch.
"""

import sys
from collections import defaultdict
from itertools import product

import gridproof as gp
from gridproof.modelling import Model, sum_of

#: The lower end of each space diagonal. The other end is the opposite corner.
CORNERS = {1: (0, 0, 0), 2: (0, 0, 1), 3: (0, 1, 0), 4: (0, 1, 1)}


def cubes(side):
    model, ending = Model(), defaultdict(list)
    block = [model.grid(side, side, values=(0, *CORNERS)) for _ in range(side)]
    for (z, y, x), (diagonal, (up, back, right)) in product(product(range(side), repeat=3), CORNERS.items()):
        for point in ((z + up, y + back, x + right), (z + 1 - up, y + 1 - back, x + 1 - right)):
            ending[point].append(block[z][y][x] == diagonal)
    model.add(sum(diagonals) <= 1 for diagonals in ending.values())
    model.maximise(sum_of(cube != 0 for layer in block for row in layer for cube in row))
    return model


if __name__ == "__main__":
    result = gp.solve(cubes(int(sys.argv[1])), backend="cpsat", certificate=sys.argv[2] if sys.argv[2:] else None)
    print(f"{result.solution}\n{result}; evidence: {result.evidence}")
