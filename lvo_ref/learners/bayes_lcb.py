"""BayesLCB: a Gaussian model that fits its own variances, played optimistically."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import exp, inf, isnan, sqrt
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from lvo_ref import checks
from lvo_ref.arrays import Array, Indices
from lvo_ref.inputs.contexts import Context, Contexts
from lvo_ref.inputs.decision import Decision
from lvo_ref.inputs.objectives import Objectives
from lvo_ref.learners.learner import Learner, Request
from lvo_ref.maths.gaussian import forecast
from lvo_ref.maths.kernel import feature_basis
from lvo_ref.maths.optimism import caution, scores
from lvo_ref.maths.sampling import uniform_on_least
from lvo_ref.models.hierarchy import Hierarchy
from lvo_ref.models.tally import Tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ACTIONS_WITH_FEATURES = 5000
WAIT = 4  # so that trying every action takes at most a fifth of the rounds so far
Forecast = tuple[Array, Array, float, float, float]  # m, s, centre, scale and hope


class BayesLCB(Learner, kind="BayesLCB"):
    """Plays the least lower confidence bound of a Gaussian model of the losses.

    It learns the scale of each objective, each action's noise, and how far to trust
    each context and the features, so it needs neither a horizon nor tuning. Time and
    memory are linear in K, and do not grow with the rounds played. Outcomes may be late
    or sampled; an action whose outcomes never come loses its traffic. Chapter 12 builds
    it, and says what is proved of it. Its rule reads its own model, so overriding
    ``_predict`` does not change its choices.

    Args:
        n_actions: K, the number of options; with features, at most 5,000.
        objectives: Their names, or their number d.
        ranges: (best, worst) for an objective's outcomes, by name or as d pairs, in
            your own units. So (100, 0) maximises. The default is (0, 1). A range says
            what a weight means; it is no limit, and need not be tight. But a learner
            that hears only weighted losses keeps hoping for the declared best.
        contexts: What may be known about a request, by name: a list of texts for
            categories, or (low, high) for a number. In a request's context, a value
            that is left out, ``None`` or NaN is not known. With p − 1 categories and
            numbers in all, K(dp + 1)³ may be at most 2·10⁹. That allows 290 for ten
            actions and two objectives, and 89 for a hundred and three.
        features: One row of finite numbers per action. Only the order of the values
            in each column matters, and the losses need not be linear in them.
        floor: The least probability of every available action, at most 1/K. Set it
            above 0 if the log is to be used for evaluating other policies.
        memory: If the losses change, the number of answered decisions after which an
            outcome's weight has fallen to about 1/e. By default nothing is forgotten.
        seed: Seeds the generator that breaks ties and draws from the floor.

    Raises:
        ValueError: For an argument out of range, an unknown name, too many contexts,
            or sizes whose state would pass about 800 MB.
        TypeError: For an argument of the wrong kind.

    >>> learner = lvo.BayesLCB(
    ...     2, ["error", "ms"], ranges={"ms": (0, 500)}, contexts={"task": ["a", "b"]}
    ... )
    >>> for _ in range(40):
    ...     decision = learner.act({"error": 0.5, "ms": 0.5}, context={"task": "a"})
    ...     learner.update(decision, {"error": 0, "ms": [400, 100][decision.action]})
    >>> learner.act({"ms": 1}, context={"task": "a"}).action
    1
    """

    STATE = Learner.STATE | {
        "units": ("reader", Objectives),
        "contexts": ("_contexts", Contexts),
        "model": ("_model", Hierarchy),
        "floor": ("_floor", float),
        "memory": ("_memory", int | None),
        "refitted": ("_refitted", int),
        "tally": ("_tally", Tally),
    }

    def __init__(
        self,
        n_actions: int,
        objectives: int | Sequence[str],
        *,
        ranges: Mapping[str, Sequence[float]] | ArrayLike | None = None,
        contexts: Mapping[str, Sequence[str] | Sequence[float]] | None = None,
        features: ArrayLike | None = None,
        floor: float = 0.0,
        memory: int | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__(n_actions, objectives, seed=seed)
        K, d = self.n_actions, self.n_objectives
        self._floor = checks.number("floor", floor, high=1 / K)
        self._memory = None if memory is None else checks.count("memory", memory)
        self._contexts, self._refitted = Contexts(contexts), 0
        self.reader = Objectives(self.objectives or d, ranges)
        sizes, numeric = self._contexts.sizes, self._contexts.numeric
        self._model = Hierarchy(_basis(features, K), d, sizes, numeric)
        self._tally = Tally(len(numeric), d, K)

    def update(self, decision: Decision, loss: Any) -> None:
        """Learn from a decision's outcomes. They may come late, in parts, or never.

        Args:
            decision: What ``act`` returned, or a :class:`Decision` built from a log.
            loss: The outcome of each objective in the units of ``ranges``, in order or
                by name; a name left out may follow in another call. An outcome beyond
                a declared range is used as it is. Or one number: the weighted loss, in
                [0, 1], to which ``ranges`` does not apply.

        Raises:
            ValueError: For an unknown name, a decision that does not fit, an outcome
                that is NaN, or outside [0, 1] with no range, or a bare number where
                the only objective has a range, since it could be either kind.
            TypeError: For an argument of the wrong kind.
        """
        if isinstance(loss, float | str) or not np.iterable(loss):
            if self.n_objectives == 1 and [*self.ranges.values()] != [(0, 1)]:
                raise ValueError(
                    f"the bare number {checks.show(loss)} could be a loss, or an "
                    "outcome in the units of ranges. Give the outcome as a list of one"
                )
            super().update(decision, cast(float, loss))
        else:
            a, (f, cells) = self._action(decision), self._context(decision.context)
            for j, y in enumerate(self.reader.losses(loss).tolist()):
                if not isnan(y):
                    residual = self._model.observe(a, 1 + j, self._vertices[j], f, y)
                    self._tally.add(cells, 1 + j, a, residual)
            self.n_updates += 1
        self._refit_if_due()

    def add_action(self) -> int:
        """Add an option, and keep all that was learned. Retire one with ``available``.

        Where the actions have features, the new one's count as average.

        Returns:
            The new action's index, which is the old K.

        Raises:
            ValueError: If the ``floor`` or a limit on size leaves no room for it.
        """
        K = self.n_actions
        checks.number("with one more action, floor", self._floor, high=1 / (K + 1))
        self._model.add_action()
        self._tally.add_action()
        self.n_actions, self._all = K + 1, np.arange(K + 1)
        return K

    @property
    def ranges(self) -> dict[str | int, tuple[float, float]]:
        """Each objective's (best, worst), by name, or by index if it has none."""
        return self.reader.ranges

    @property
    def contexts(self) -> dict[str, tuple[Any, ...]]:
        """Each variable of the context, with its categories or its range."""
        return dict(self._contexts.declared)

    @property
    def noise(self) -> float:
        """The fitted standard deviation of a loss about its mean, over all outcomes."""
        return sqrt(self._model.pooled)

    def estimates(self, *, context: Any = None) -> tuple[Array, Array]:
        """Estimate the loss matrix. ``context`` and the errors are as for ``act``.

        Returns:
            The mean losses, and each one's standard deviation, which is raised where
            the context is noisy. Both have a row per action and a column per objective.
            ``explain`` gives them in your own units.
        """
        return self._estimates(self._context(context))

    def plot(
        self,
        *,
        actions: Sequence[str] | None = None,
        context: Any = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the estimates, with two standard deviations either way.

        Args:
            actions: The actions' names.
            context: As for ``act``.
            ax: Where to draw; by default, in a new figure.

        Returns:
            The axes.

        Raises:
            ValueError: If there is not one name for each action.
        """
        from lvo_ref.plots.estimates import plot_estimates

        estimates = self.estimates(context=context)
        return plot_estimates(*estimates, actions, self.objectives, ax)

    @cached_property
    def _vertices(self) -> list[Array]:
        return list(np.eye(self.n_objectives))

    def _context(self, context: Any) -> Context:
        known = self._contexts.read(context)
        sides = self._model.scales.sides(known.f)
        return Context(known.f, np.append(known.cells, sides)) if sides else known

    def _forecast(self, w: Array, context: Context, actions: Indices) -> Forecast:
        z, centre, H, hope = self._model.scales.regressor(w, context.f)
        m, s = forecast(self._model.belief, z, actions)
        return m, self._tally.widened(s, w, context.cells, actions), centre, H, hope

    def _losses(self, w: Array, context: Context) -> tuple[Array, Array]:
        m, s, centre, H, _ = self._forecast(w, context, self._all)
        return centre + H * m, H * s

    def _estimates(self, context: Context) -> tuple[Array, Array]:
        columns = [self._losses(w, context) for w in self._vertices]
        means, deviations = np.transpose(columns, (1, 2, 0))
        return means, deviations

    def _predict(self, request: Request) -> Array:
        return self._losses(request.w, request.context)[0]

    def _standard_scores(self, request: Request) -> Array:
        w, offered, tally = request.w, request.offered, self._tally
        m, s, centre, H, hope = self._forecast(w, request.context, offered)
        if not H:  # every outcome that matters has been the best, so all actions tie
            m, s, H = 0 * m, 0 * s, inf
        hope, cells = (hope - centre) / H, request.context.cells
        m = tally.lowered(m, w, H, cells, offered)
        trial = not self._model.basis.size and self.n_updates >= WAIT * self.n_actions
        return scores(m, s, hope, w, cells, tally.plays, tally.outcomes, offered, trial)

    def _explore(self, request: Request) -> Array:
        p = uniform_on_least(self._standard_scores(request))
        return self._floor + (1 - self._floor * len(p)) * p if self._floor else p

    def _played(self, request: Request, a: int) -> None:
        self._tally.play(request.context.cells, a)

    def _learn(self, decision: Decision, a: int, w: Array, y: float) -> None:
        f, cells = self._context(decision.context)
        self._tally.add(cells, 0, a, self._model.observe(a, 0, w, f, y))

    def _reasons(self, request: Request) -> dict[str, Array]:
        reader, counts, columns = self.reader, self._tally.outcomes[0], {}
        means, deviations = self._estimates(request.context)
        means, widths = reader.outcomes(means), abs(reader.worst - reader.best)
        for j, key in enumerate(reader.keys):
            columns[f"{key} estimate"] = means[:, j]
            columns[f"{key} deviation"] = deviations[:, j] * widths[j]
            columns[f"{key} outcomes"] = (counts[0] + counts[1 + j]).round().astype(int)
        _, centre, H, _ = self._model.scales.regressor(request.w, request.context.f)
        score = np.full(self.n_actions, np.nan)
        score[request.offered] = centre + (H or 1) * self._standard_scores(request)
        return columns | {"score": score}

    def _refit_if_due(self) -> None:
        """Refit when a scale is out of date, or the outcomes faded by an eighth."""
        scales, d = self._model.scales, self.n_objectives
        weighted, *alone = scales.moments.count.tolist()[: d + 1]
        answered = int(weighted + max(alone))  # however many calls brought them
        faded = (answered - self._refitted) / (self._memory or inf)
        if scales.stale or faded > 1 / 8:
            self._model.fade(exp(-faded))
            self._tally.fade(exp(-faded))
            counts = self._tally.outcomes[0].mean(axis=1)  # faded, unlike those above
            self._model.refit(caution((counts[0] + counts[1:].max()) / d))
            self._refitted = answered


def _basis(features: ArrayLike | None, n_actions: int) -> Array:
    if features is None:
        return np.zeros((n_actions, 0))
    if n_actions > MAX_ACTIONS_WITH_FEATURES:
        raise ValueError(
            f"n_actions must be at most {MAX_ACTIONS_WITH_FEATURES:,} with features; "
            f"got {n_actions:,}. Use fewer actions, or leave the features out"
        )
    return feature_basis(checks.features(features, n_actions))
