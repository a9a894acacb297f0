"""What each action has done so far: in all requests, and in each kind of request."""

import numpy as np

from lvo_ref.arrays import Array, Indices
from lvo_ref.maths.cells import bias, widening
from lvo_ref.saving.state import ArrayOf, Stateful


class Tally(Stateful, kind="Tally"):
    """Counts by *cell*. A request is in cell 0, and in one for each known variable.

    A category's cell is its index in f. A number has two: see :meth:`.Scales.sides`.

    Attributes:
        plays: The decisions, by cell and action.
        outcomes: The outcomes, by cell, channel and action. Channel 0 holds the
            weighted losses, and channel j objective j alone.
        residuals, squares: The sums of their residuals, each as it was when the outcome
            came, and of the squares.
    """

    STATE = {"plays": ArrayOf(float, "2*p K")} | dict.fromkeys(
        ["outcomes", "residuals", "squares"], ArrayOf(float, "2*p c K")
    )

    def __init__(self, p: int, d: int, K: int) -> None:
        self.plays = np.zeros((2 * p, K))
        self.outcomes, self.residuals, self.squares = np.zeros((3, 2 * p, d + 1, K))

    def play(self, cells: Indices, a: int) -> None:
        """Count a decision."""
        for cell in cells.tolist():
            self.plays[cell, a] += 1

    def add(self, cells: Indices, channel: int, a: int, residual: float) -> None:
        """Count an outcome."""
        for cell in cells.tolist():
            self.outcomes[cell, channel, a] += 1
            self.residuals[cell, channel, a] += residual
            self.squares[cell, channel, a] += residual**2

    def lowered(
        self, m: Array, w: Array, H: float, cells: Indices, actions: Indices
    ) -> Array:
        """These actions' means, in the scale H, lowered where a cell did better."""
        lowest = m
        for cell in cells.tolist()[1:]:
            shift = bias(self.residuals, self.outcomes, cell, w)
            lowest = np.minimum(lowest, m + shift[actions] / H)
        return lowest

    def widened(self, s: Array, w: Array, cells: Indices, actions: Indices) -> Array:
        """These actions' deviations, raised where a cell's outcomes have been noisy."""
        widest = s
        for cell in cells.tolist()[1:]:
            factor = widening(self.squares, self.outcomes, cell, w)
            widest = np.maximum(widest, s * factor[actions])
        return widest

    def fade(self, kept: float) -> None:
        """Multiply the weight of all that has been counted by ``kept``."""
        for name in self.STATE:
            setattr(self, name, getattr(self, name) * kept)

    def add_action(self) -> None:
        """One more action, with nothing counted."""
        K = self.plays.shape[1]
        for name in self.STATE:
            setattr(self, name, np.insert(getattr(self, name), K, 0, axis=-1))
