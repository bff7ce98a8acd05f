"""Sudoku by superposition: every blank holds all its values until pruning or a split takes them away."""

from collections.abc import Iterator
from itertools import islice

from gridproof.contracts import Ability, Run, SearchBackend
from gridproof.puzzles.sudoku import Sudoku

Board = list[frozenset[int]]


class Superposition(SearchBackend):
    name = "superposition"
    takes = frozenset({"sudoku"})
    abilities = frozenset({Ability.LIST, Ability.TRACE})

    def solutions(self, problem: Sudoku, limit: int | None, run: Run) -> None:
        for board in islice(Search(problem, run).solved_boards(), limit):
            run.found([value for (value,) in board])


class Search:
    def __init__(self, puzzle: Sudoku, run: Run) -> None:
        self.puzzle, self.name, self.run = puzzle, puzzle.name, run
        self.cells = range(puzzle.side**2)
        self.peers = [self._peers(cell) for cell in self.cells]

    def solved_boards(self) -> Iterator[Board]:
        start = [frozenset(self.puzzle.allowed(cell)) for cell in self.cells]
        stack = [(start, [cell for cell in self.cells if len(start[cell]) == 1])]
        while stack:
            board, solved = stack.pop()
            if not self._prune(board, solved):
                continue
            unsolved = [cell for cell in self.cells if len(board[cell]) != 1]
            if not unsolved:
                self._tell("solved", board)
                yield board
                continue
            cell = min(unsolved, key=lambda cell: len(board[cell]))
            values = sorted(board[cell])
            self._tell(f"split {self.name(cell)} into {', '.join(map(str, values))}", board)
            for value in reversed(values):
                stack.append(([*board[:cell], frozenset({value}), *board[cell + 1 :]], [cell]))

    def _prune(self, board: Board, solved: list[int]) -> bool:
        """Strike each solved cell's value from its peers. False if that leaves a cell with nothing."""
        for cell in solved:  # grows as pruning solves more cells
            (value,) = board[cell]
            struck = [peer for peer in self.peers[cell] if value in board[peer]]
            for peer in struck:
                board[peer] -= board[cell]
                if not board[peer]:
                    self._tell(f"drop: {self.name(cell)} = {value} leaves nothing for {self.name(peer)}", board)
                    return False
                if len(board[peer]) == 1:
                    solved.append(peer)
            if struck and self.run.tracing:
                self._tell(f"prune {self.name(cell)} = {value} from {' '.join(map(self.name, struck))}", board)
        return True

    def _peers(self, cell: int) -> list[int]:
        side, (height, width) = self.puzzle.side, self.puzzle.box
        row, column = divmod(cell, side)
        top, left = row - row % height, column - column % width
        box = {r * side + c for r in range(top, top + height) for c in range(left, left + width)}
        return sorted({*range(row * side, row * side + side), *range(column, side * side, side), *box} - {cell})

    def _tell(self, text: str, board: Board) -> None:
        if self.run.tracing:
            self.run.step(text, Sudoku(self.puzzle.cells, self.puzzle.box, board))


PLUGINS = [Superposition()]
