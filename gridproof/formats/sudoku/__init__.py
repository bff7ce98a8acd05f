"""Sudoku files, in and out. docs/formats.md gives the rules.

`sources` opens a file, `stream` hands out its text as it arrives, and `forms` picks the module that reads it. Such a
module only finds each entry's cells; `symbols` says what those mean, and `batches` gathers the puzzles into arrays.
"""
