"""How far a solver gets on one core with the encoding `heights`: python benchmarks/heights.py [BACKEND]"""

import sys

from harness import heading, row

from gridproof import Diagonals, solve

LIMIT = 60
LARGEST = {"cadical195": 37, "cpsat": 27}

heading("backend", "n", "status", "s to find and prove the maximum")
for backend in sys.argv[1:] or LARGEST:
    for n in range(21, LARGEST[backend] + 1, 2):
        result = solve(Diagonals.empty(n), backend=backend, encoding="heights", timeout=LIMIT, jobs=1)
        row(backend, n, result.status, result.seconds)
