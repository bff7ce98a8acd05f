"""The links of SudokuMaker, an editor for setters."""
