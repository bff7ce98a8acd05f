"""Futoshiki: a Latin square in which some cells are less than a neighbour. Run it to certify that one is unique."""

import gridproof as gp
from gridproof.modelling import Model, all_different


def futoshiki(side, givens, less):
    """`givens` maps (row, column) to a digit, and `less` lists pairs of cells, the smaller first."""
    model = Model()
    x = model.grid(side, side, values=range(1, side + 1))
    model.add(all_different(line) for line in (*x, *zip(*x)))
    model.add(x[r][c] == digit for (r, c), digit in givens.items())
    model.add(x[r][c] < x[s][d] for (r, c), (s, d) in less)
    return model


GIVENS = {(0, 0): 2, (0, 1): 4, (3, 2): 2}
LESS = [((0, 3), (1, 3)), ((1, 2), (0, 2)), ((1, 4), (2, 4)), ((2, 0), (1, 0))]
LESS += [((2, 1), (2, 0)), ((2, 4), (2, 3)), ((3, 4), (3, 3))]

if __name__ == "__main__":
    result = gp.solve(futoshiki(5, GIVENS, LESS), certificate="futoshiki.zip")
    print(f"{result.solution}\n{result}, {result.evidence}")
