"""Does BayesLCB hold up away from the benchmarks?

    python3 run.py bench robustness [PART ...]

    families  data/robustness.csv: BayesLCB and LinUCB at their defaults, on awkward
              problems. Each family draws one instance per seed.
    locking   data/robustness_locking.csv: BayesLCB on problems built to make it
              lock on, with the best action's share of the last quarter's plays.

With no part named it runs both. A row of a table is one run.
"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.random import Generator

import lvo_ref as lvo
from benchmarks import DATA
from benchmarks.instances import HORIZON
from lvo_ref.arrays import Array

K, D = 10, 4


def small_and_close(rng: Generator) -> lvo.Environment:
    """Losses between 0.02 and 0.04, under noise as wide as their whole range."""
    return lvo.Environment(rng.uniform(0.02, 0.04, (K, D)), noise=0.02)


def rare_failures(rng: Generator) -> lvo.Environment:
    """The loss is 1 with a chance of at most 5%, and otherwise 0."""
    return lvo.Environment(rng.uniform(0, 0.05, (K, D)))


def specialists(rng: Generator) -> lvo.Environment:
    """Each objective has one action that is good at it and bad at all the others."""
    losses = rng.uniform(0.5, 0.7, (K, D))
    losses[:D] = np.where(np.eye(D), 0.05, 0.9)
    return lvo.Environment(rng.permutation(losses))


def nearly_constant_weights(rng: Generator) -> lvo.Environment:
    """Each weight stays within a few hundredths of where it starts."""
    weights = rng.dirichlet(1 + 1000 * rng.dirichlet(np.ones(D)), HORIZON)
    return lvo.Environment(rng.random((K, D)), weights=weights)


def adversarial_weights(rng: Generator) -> lvo.Environment:
    """Every round's weights are picked to hurt, after a look at the learner."""
    return lvo.Environment(rng.random((K, D)), weights="adversarial")


def useless_features(rng: Generator) -> lvo.Environment:
    """Thirty actions, with features that have nothing to do with their losses."""
    return lvo.Environment(rng.random((30, D)), features=rng.random((30, 3)))


def no_noise(rng: Generator) -> lvo.Environment:
    return lvo.Environment(rng.random((K, D)), noise=0)


FAMILIES = [
    small_and_close,
    rare_failures,
    specialists,
    nearly_constant_weights,
    adversarial_weights,
    useless_features,
    no_noise,
]


LEARNERS = "BayesLCB", "LinUCB"


def regret_on(
    family: Callable[[Generator], lvo.Environment], name: str, seed: int
) -> float:
    """One run. Only BayesLCB is burdened with the features."""
    world = family(np.random.default_rng(seed))
    options = {"features": world.features} if name == "BayesLCB" else {}
    learner = getattr(lvo, name)(world.n_actions, D, seed=seed, **options)
    return float(world.play(learner, HORIZON, seed=seed).regret[-1])


def families(seed: int) -> list[dict[str, Any]]:
    """One run of each learner on each family."""
    return [
        {
            "family": family.__name__.replace("_", " "),
            "learner": name,
            "seed": seed,
            "regret": regret_on(family, name, seed),
        }
        for family in FAMILIES
        for name in LEARNERS
    ]


def regrets(
    means: Any,
    draw: Callable[[int, int, float], Any],
    weights: list[float],
    seed: int,
    horizon: int,
    *,
    vectors: bool = True,
    numbered: bool = False,
    **options: Any,
) -> Array:
    """Each round's regret, among the requests of the last category.

    ``means`` has a loss matrix for each category, and ``draw(category, action, u)``
    makes the outcomes from a uniform number. Each action has its own stream of those,
    so that any two learners meet the same luck. If ``numbered``, the category is given
    as a number.
    """
    C, K, d = np.shape(means)
    rng = np.random.default_rng(seed)
    names = [c if numbered else str(c) for c in range(C)]
    streams = [iter(stream.tolist()) for stream in rng.random((K, horizon))]
    contexts: Any = {"category": names} if C > 1 else None
    learner = lvo.BayesLCB(K, d, contexts=contexts, seed=seed, **options)
    w, categories, actions = np.array(weights), rng.integers(C, size=horizon), []
    for c in categories.tolist():
        decision = learner.act(w, context=contexts and {"category": names[c]})
        y = draw(c, decision.action, next(streams[decision.action]))
        learner.update(decision, y if vectors else float(w @ y))
        actions.append(decision.action)
    last = np.array(means[-1]) @ w
    return np.array(last - last.min())[np.array(actions)[categories == C - 1]]


def erratic(seed: int, horizon: int = 2000, *, low: float, high: float) -> Array:
    """One action loses 0.5 ± 0.01. The other loses low or high, and 0.35 on average."""

    def draw(_: int, a: int, u: float) -> list[float]:
        toss = high if u < (0.35 - low) / (high - low) else low
        return [toss if a else 0.49 + 0.02 * u]

    return regrets([[[0.5], [0.35]]], draw, [1], seed, horizon, vectors=False)


def erratic_in_a_category(
    seed: int, horizon: int = 2000, *, numbered: bool = False
) -> Array:
    """Likewise in the second category. In the first, both actions are steady."""

    def draw(c: int, a: int, u: float) -> list[float]:
        return [float(u < 0.35) if a and c else [0.49, 0.29][a] + 0.02 * u]

    means = [[[0.5], [0.3]], [[0.5], [0.35]]]
    return regrets(means, draw, [1], seed, horizon, numbered=numbered)


def specialist(seed: int, horizon: int = 6000) -> Array:
    """Five coins, the same in eight categories. But in the last, a poor one is best."""
    means = np.tile(np.linspace(0.3, 0.7, 5)[:, None], (8, 1, 1))
    means[-1, 3] = 0.05
    return regrets(means, lambda c, a, u: 1.0 * (u < means[c, a]), [1], seed, horizon)


def rare_gains(seed: int, horizon: int = 3000, *, rate: float, vectors: bool) -> Array:
    """The cheap actions convert at this rate. The best, a dearer one, at 5%."""
    rates, costs = np.array([rate, rate, 0.005, 0.05]), [0.1, 0.12, 0.2, 0.15]

    def draw(_: int, a: int, u: float) -> list[float]:
        return [float(u >= rates[a]), costs[a]]

    means = [np.c_[1 - rates, costs]]
    return regrets(means, draw, [0.8, 0.2], seed, horizon, vectors=vectors)


def outlier(seed: int, horizon: int = 2000) -> Array:
    """Five actions with a deviation of 0.03. The best one's third loss is 200 out."""
    means, plays = np.linspace(0.3, 0.7, 5), count(1)

    def draw(_: int, a: int, u: float) -> list[float]:
        return [means[a] + 0.1 * (u - 0.5) + 6 * (a == 0 and next(plays) == 3)]

    return regrets([means[:, None]], draw, [1], seed, horizon, ranges=[(0, 1)])


def hidden(seed: int, horizon: int = 12_000) -> Array:
    """A smooth feature explains every loss but the least."""
    x = np.linspace(0, 1, 90)[:, None]
    losses = 0.3 + 1.6 * (x - 0.55) ** 2
    losses[np.random.default_rng(seed).integers(2, 20)] = 0.05

    def draw(_: int, a: int, u: float) -> Any:
        return losses[a] + 0.1 * (u - 0.5)

    return regrets([losses], draw, [1], seed, horizon, vectors=False, features=x)


def few_good(seed: int, horizon: int = 1000) -> Array:
    """Sixty actions with exact outcomes on eight objectives. All but six are alike."""
    rng = np.random.default_rng(seed)
    losses = rng.normal(0.7, 0.05, (60, 8))
    losses[:6] -= np.c_[[0.5, 0.35, 0.3, 0.3, 0.25, 0.2]]
    losses = rng.permutation(losses).clip(0, 1)
    return regrets([losses], lambda _, a, u: losses[a], [1 / 8] * 8, seed, horizon)


TRAPS: dict[str, Callable[..., Array]] = {
    "erratic, 0 or 1": partial(erratic, low=0.0, high=1.0),
    "erratic, 0.05 or 0.9": partial(erratic, low=0.05, high=0.9),
    "erratic in one category": erratic_in_a_category,
    "erratic at one number": partial(erratic_in_a_category, numbered=True),
    "best in one category": specialist,
    "rare gains": partial(rare_gains, rate=0.0, vectors=True),
    "rare gains, with rivals": partial(rare_gains, rate=0.01, vectors=True),
    "rare gains, in one loss": partial(rare_gains, rate=0.0, vectors=False),
    "an outlier": outlier,
    "hidden best action": hidden,
    "a few good among many": few_good,
}


def late_share(regret: Array) -> float:
    """The best action's share of the last quarter's plays."""
    return float((regret[-len(regret) // 4 :] == 0).mean())


def locking(seed: int) -> list[dict[str, Any]]:
    """One run on each trap."""
    rows = []
    for name, trap in TRAPS.items():
        regret = trap(seed)
        late = late_share(regret)
        rows.append({"trap": name, "seed": seed, "regret": regret.sum(), "late": late})
    return rows


PARTS = {  # locking on is rare, and takes many seeds to see
    "families": (families, 20, "robustness.csv"),
    "locking": (locking, 100, "robustness_locking.csv"),
}


def main() -> None:
    parts = sys.argv[1:] or list(PARTS)
    if not set(parts) <= set(PARTS):
        sys.exit(__doc__)
    for runs, seeds, name in map(PARTS.__getitem__, parts):
        batches = Parallel(n_jobs=-1)(delayed(runs)(seed) for seed in range(seeds))
        table = pd.DataFrame([row for batch in batches for row in batch]).round(3)
        table.to_csv(DATA / name, index=False, lineterminator="\n")
        keys = table.columns[: table.columns.get_loc("seed")].tolist()
        summary = table.drop(columns="seed").groupby(keys, sort=False)
        print(summary.agg(["min", "mean", "max"]).round(2).to_string())


if __name__ == "__main__":
    main()
