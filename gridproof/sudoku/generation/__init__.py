"""Generating Sudokus. `request` is what was asked for, `scheduler` runs rounds of it, and `stream` hands them out.

A round starts in `rounds`, and is one of `removal`, `evolution` and `variants`.
"""
