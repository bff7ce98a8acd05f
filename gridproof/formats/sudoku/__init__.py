"""Sudoku files, in and out. docs/formats.md gives the rules.

`sources` opens a file, `text_stream` hands out its text as it arrives, and `forms` picks the module that reads it.
Such a module only finds each entry's cells, and hands whatever else it meets to `unused`, which stops an entry that
may have more rules. `symbols` says what the cells mean, and `batches` gathers the puzzles into arrays.
"""
