"""The observed centre and scale of each objective, and of each number in a context."""

from collections.abc import Sequence
from math import isclose, isnan

import numpy as np

from lvo_ref.arrays import Array
from lvo_ref.maths import standard
from lvo_ref.maths.sampling import TIE
from lvo_ref.saving.state import ArrayOf, Stateful

GROWTH = 1.25  # of a count between refits, so that T rounds need only O(ln T) of them


class Moments(Stateful, kind="Moments"):
    """The count, the first two moments and the least value of several quantities.

    Attributes:
        origin: Each one's first value. Sums are taken about it, so that a level far
            from 0 costs no precision.
        varied: Whether any value has differed from the first, beyond rounding.
        due: The count past which the scale in use is out of date; 0 if it has none.
    """

    STATE = dict.fromkeys(
        ["count", "origin", "total", "squares", "least", "due"], ArrayOf(float, "q")
    ) | {"varied": ArrayOf(bool, "q")}

    def __init__(self, size: int) -> None:
        self.count, self.origin, self.total = np.zeros((3, size))
        self.squares, self.least, self.due = np.zeros((3, size))
        self.varied = np.zeros(size, dtype=bool)

    def add(self, i: int, x: float) -> float:
        """Take in a value of quantity i, and return it less the origin."""
        if not self.count.item(i):
            self.origin[i] = self.least[i] = x
        origin = self.origin.item(i)
        if not (self.varied.item(i) or isclose(x, origin, rel_tol=1e-13)):
            self.varied[i], self.due[i] = True, 0
        self.count[i] += 1
        self.total[i] += x - origin
        self.squares[i] += (x - origin) ** 2
        self.least[i] = min(self.least.item(i), x)
        return x - origin

    def mean_and_deviation(self) -> tuple[Array, Array]:
        """Of each quantity."""
        mean, square = np.array([self.total, self.squares]) / self.count.clip(1)
        return self.origin + mean, self.varied * np.sqrt((square - mean**2).clip(0))


class Scales(Stateful, kind="Scales"):
    """Standardises losses and contexts by what had been seen at the last refit.

    Channel 0 holds the weighted losses, and channel j objective j alone. A channel's
    *centre* is about its mean outcome. Its *scale* is the distance from there
    down to the least outcome, since only the good side matters to an
    optimist; or, until the outcomes vary, down to the declared best. An objective that
    was never measured alone borrows both from channel 0.

    Args:
        d: The number of objectives.
        numeric: For each entry of f, whether it is a number and not an indicator.

    Attributes:
        moments: Of the d + 1 channels, and then of the entries of f.
        table: Each channel's centre, scale and *hope*: the least outcome, where that
            is known to be far from the centre, and otherwise the declared best.
        middle, gain: The standard f is (f − middle) · gain.
    """

    STATE = {
        "numbers": ("_numbers", tuple),
        "moments": Moments,
        "table": ArrayOf(float, "3 c"),
        "middle": ArrayOf(float, "p"),
        "gain": ArrayOf(float, "p"),
    }

    def __init__(self, d: int, numeric: Sequence[bool]) -> None:
        self._numbers = tuple(np.flatnonzero(numeric).tolist())
        self.moments = Moments(d + 1 + len(numeric))
        self.middle, self.gain = np.zeros(len(numeric)), np.ones(len(numeric))
        self.refit(np.zeros(d + 1))

    @property
    def stale(self) -> bool:
        """Whether anything has first varied, or been seen a quarter more often."""
        return any((self.moments.count > self.moments.due).tolist())

    def regressor(self, w: Array, f: Array) -> tuple[Array, float, float, float]:
        """The standard z, and the centre, scale and hope of the loss under w."""
        return standard.regressor(w, f, self.table[:, 1:], self.middle, self.gain)

    def sides(self, f: Array) -> list[int]:
        """The cell k for a number k above its middle, and p + k for one below it."""
        z = {k: (f[k] - self.middle[k]) * self.gain[k] for k in self._numbers}
        return [k if x > 0 else len(f) + k for k, x in z.items() if abs(x) > TIE]

    def add(self, channel: int, f: Array, y: float) -> tuple[Array, float]:
        """Take in an outcome and its context, and return both less their origins."""
        f, moments, first = f.copy(), self.moments, self.table.shape[1]
        for k in self._numbers:
            usual = self.middle.item(k) - moments.origin.item(first + k)
            f[k] = usual if isnan(f[k]) else moments.add(first + k, f.item(k))
        return f, moments.add(channel, y)

    def refit(self, means: Array) -> None:
        """Read the scales afresh. ``means`` are the centres, less their origins."""
        moments, c, numbers = self.moments, len(means), list(self._numbers)
        heard, centre = moments.count[:c] > 0, moments.origin[:c] + means
        centre[0] = centre[0] if heard[0] else 0.5
        least = np.where(moments.varied[:c], moments.least[:c], 0.0)
        self.table = np.array([centre, (centre - least).clip(0), least])
        self.table[2, 0] = 0  # in a weighted loss, a rare gain is lost among the rest
        self.table[:, ~heard] = self.table[:, :1]
        mean, deviation = (x[c:][numbers] for x in moments.mean_and_deviation())
        self.middle[numbers], self.gain[numbers] = mean, standard.reciprocal(deviation)
        moments.due = GROWTH * moments.count

    def standardiser(self, channel: int) -> Array:
        """The matrix from a channel's raw rows to rows (z, y) in its own scale."""
        (centre, scale, _), origin = self.table, self.moments.origin
        F, W = np.diag(self.gain), np.eye(len(scale) - 1)
        F[:, 0] += (origin[len(scale) :] - self.middle) * self.gain
        W = W[:, [channel - 1]] if channel else W
        M = standard.standardiser(W, F, scale[1:], origin[channel] - centre[1:])
        return M * standard.reciprocal(scale[channel])
