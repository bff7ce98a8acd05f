"""Comparing backends and encodings.

A `suite` and what a folder already holds make a `design`, and that a `matrix` of trials. `running` has them `measured`,
here or on a `cluster`, and keeps them in a `journal`. The `outcome` checks their `consistency` and gives `scores`,
which `publishing` writes out as tables, plots and a page.
"""
