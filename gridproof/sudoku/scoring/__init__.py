"""Judging a solver's answers: `predictions` pairs them with their puzzles, and `score` gives the score."""
