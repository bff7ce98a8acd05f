"""The text and the links of Interactive Sudoku Solver (ISS)."""
