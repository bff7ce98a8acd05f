"""Hints: by the rating's techniques for a classic Sudoku, and from the model for any variant."""
