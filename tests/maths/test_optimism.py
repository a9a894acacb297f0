import numpy as np
import pytest
from scipy.stats import norm

from lvo_ref.maths.optimism import lower_bounds, scores, tolerance


@pytest.mark.parametrize("epsilon", [1e-6, 0.04, 3.0])
def test_a_bound_fails_by_little_on_average_whatever_the_deviation(epsilon):
    s = np.geomspace(1e-8, 100, 200)
    c = (0.3 - lower_bounds(np.full(200, 0.3), s, epsilon)) / s
    failure = s * (norm.pdf(c) - c * norm.sf(c))  # E s (X − c)⁺
    assert 0 < failure.max() <= epsilon / np.sqrt(2 * np.pi)


def test_the_tolerances_sum_to_a_logarithm():
    total = sum(tolerance(t / 6) for t in range(10_000))
    assert total == pytest.approx(64 * np.log1p(10_000 / 384), abs=1 / 6)


@pytest.mark.parametrize("channel", [0, 1])
def test_each_guard_by_hand(channel):
    n, plays = np.zeros((1, 2, 5)), np.array([[600.0, 19, 3, 60, 18]])
    n[0, channel] = 600, 19, 3, 0, 18  # the age is 128, so Λ = 2 ln 3
    m, s = np.array([0.0, 1, 1, 0, -2]), np.array([0.1, 0, 0, 1, 0])
    found = scores(m, s, -1.0, np.ones(1), np.array([0]), plays, n, np.arange(5), False)
    model = -0.1 * np.sqrt(2 * np.log(1 + 0.1 * 18)) - 2 * np.log(3) / 601
    missed = 1 - 2 * np.log(3) / 20 * 2
    assert found == pytest.approx([model, missed, -np.inf, np.inf, -2])


@pytest.mark.parametrize("trial", [True, False])
def test_the_trial_forces_only_an_action_of_which_nothing_is_known(trial):
    plays, n = np.array([[15.0, 1, 0, 0]]), np.zeros((1, 2, 4))
    n[0, 0] = 15, 0, 1, 0  # one awaits its outcome, and one is known from a log
    m, offered = np.zeros(4), np.arange(4)
    found = scores(m, m, 0.0, np.ones(1), offered[:1], plays, n, offered, trial)
    assert found.tolist() == [0, 0, 0, -np.inf if trial else 0]
