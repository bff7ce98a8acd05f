"""Child processes with hard limits.

Several solvers cannot be interrupted and some abort the process, so all of them run in a child that
streams its findings back and can be killed. It is started with `subprocess`, which unlike
`multiprocessing` works from a notebook, from a script with no `__main__` guard and inside Dask.

`psutil` is imported where it is used: it is slow to load, and most children and short commands never need it.
"""
