"""What each action has done so far: in all requests, and in those of each category."""

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.maths.variances import widening
from lvo_ref.saving.state import ArrayOf, Stateful


class Tally(Stateful, kind="Tally"):
    """Has a row for each entry of f. A request's *cells* are row 0 and its categories'.

    Attributes:
        plays: The decisions, by row and action.
        outcomes: The outcomes, by row, channel and action. Channel 0 holds the weighted
            losses, and channel j objective j alone.
        squares: Their squared residuals, likewise.
    """

    STATE = {
        "plays": ArrayOf(float, "p K"),
        "outcomes": ArrayOf(float, "p c K"),
        "squares": ArrayOf(float, "p c K"),
    }

    def __init__(self, p: int, d: int, K: int) -> None:
        self.plays = np.zeros((p, K))
        self.outcomes, self.squares = np.zeros((2, p, d + 1, K))

    def play(self, cells: Indices, a: int) -> None:
        """Count a decision."""
        for cell in cells.tolist():
            self.plays[cell, a] += 1

    def add(self, cells: Indices, channel: int, a: int, square: float) -> None:
        """Count an outcome, and the square of its residual."""
        for cell in cells.tolist():
            self.outcomes[cell, channel, a] += 1
            self.squares[cell, channel, a] += square

    def widened(self, s: Array, w: Array, cells: Indices, actions: Indices) -> Array:
        """These actions' deviations, raised where the request's category is noisy."""
        widest = s
        for cell in cells.tolist()[1:]:
            factor = widening(self.squares, self.outcomes, cell, w)
            widest = np.maximum(widest, s * factor[actions])
        return widest

    def fade(self, kept: float) -> None:
        """Multiply the weight of all that has been counted by ``kept``."""
        for sums in self.plays, self.outcomes, self.squares:
            sums *= kept

    def add_action(self) -> None:
        """One more action, with nothing counted."""
        self.plays, self.outcomes, self.squares = (
            np.insert(sums, sums.shape[-1], 0, axis=-1)
            for sums in (self.plays, self.outcomes, self.squares)
        )
