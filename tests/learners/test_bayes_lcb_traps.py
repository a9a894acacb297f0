"""Problems on which an optimist locks on to the wrong action, and their stored runs."""

import numpy as np
import pandas as pd
import pytest

import lvo_ref as lvo
from benchmarks import DATA, robustness


@pytest.mark.parametrize("trap", robustness.TRAPS)
def test_it_escapes_from_a_bad_start_as_the_stored_table_says(trap):
    rows = pd.read_csv(DATA / "robustness_locking.csv").query("trap == @trap")
    worst = rows.loc[rows["regret"].idxmax()]
    regret = robustness.TRAPS[trap](int(worst["seed"]))
    assert robustness.late_share(regret) > 0.5
    assert regret.sum() == pytest.approx(worst["regret"], rel=0.05)
    assert rows["late"].min() > 0.5


def test_one_objective_does_not_condemn_an_action_on_another():
    learner, table = (
        lvo.BayesLCB(2, 2, ranges=[(0, 1), (0, 500)]),
        [[0.5, 100], [0.1, 500]],
    )
    for a, outcomes in [*10 * list(enumerate(table)), (0, [0.5, 60_000])]:
        learner.update(lvo.Decision(a, 0.5), outcomes)
    for _ in range(600):
        decision = learner.act([0.5, 0.5])
        learner.update(decision, table[decision.action])
    assert learner.explain([0.5, 0.5])["0 outcomes"][0] > 450


@pytest.mark.parametrize("seed", range(4))
def test_two_actions_do_not_settle_it_when_many_objectives_agree(seed):
    rng, learner = np.random.default_rng(seed), lvo.BayesLCB(40, 20, seed=seed)
    table = 0.9 * rng.random((40, 1)) + 0.1 * rng.random((40, 20))
    for _ in range(50):
        decision = learner.act(np.full(20, 0.05))
        learner.update(decision, table[decision.action])
    assert (learner.explain(np.eye(20)[0])["0 outcomes"] > 0).sum() > 10


@pytest.mark.parametrize(
    "options", [{}, {"memory": 100}, {"features": np.ones((60, 1))}]
)
def test_without_useful_features_every_action_is_tried_within_5k_rounds(options):
    rng, tried = np.random.default_rng(0), set()
    learner = lvo.BayesLCB(60, 8, **options)
    table = rng.normal(0.7, 0.05, (60, 8)) - 0.3 * (np.arange(60) < 6)[:, None]
    for t in range(300):
        decision = learner.act(np.full(8, 1 / 8))
        learner.update(decision, table[decision.action])
        tried.add(decision.action)
        assert t != 239 or len(tried) < 60  # the model alone would have stopped
    assert len(tried) == 60


def test_a_steady_action_far_above_the_rest_is_not_taken_for_a_noisy_one():
    learner, costs = lvo.BayesLCB(5, 1, ranges=[(0, 10)]), [0, 0, 0, 5, 1]
    for a in [*5 * [0, 1, 2, 3, 4], *600 * [0, 1, 2]]:
        learner.update(lvo.Decision(a, 0.2), [costs[a]])
    assert list(learner.explain([1])["0 estimate"]) == pytest.approx(costs, abs=0.01)


def rescued(seed):
    """The best action's error, a coin under a varying weight, first fails 5 times."""
    rng, learner = np.random.default_rng(seed), lvo.BayesLCB(5, 2)
    means = np.array([[0.37, 0.25], [0.55, 0.1], [0.6, 0.05], [0.7, 0.02], [0.8, 0.01]])
    for w in rng.dirichlet([1, 1], 5):
        learner.update(lvo.Decision(0, 0.2, weights=w), w @ [1, 0.25])
    for w, u in zip(rng.dirichlet([1, 1], 2500), rng.random(2500)):
        decision = learner.act(w)
        error, cost = means[decision.action]
        learner.update(decision, w @ [u < error, cost])
    return learner.predict([1, 0]).argmin() == 0


def test_a_very_unlucky_coin_in_a_weighted_loss_is_usually_rescued():
    assert sum(map(rescued, range(6))) >= 4


@pytest.mark.parametrize("learner", robustness.LEARNERS)
def test_a_stored_run_on_a_family_can_be_repeated(learner):
    rows = pd.read_csv(DATA / "robustness.csv").set_index(["family", "learner", "seed"])
    again = robustness.regret_on(robustness.specialists, learner, seed=0)
    assert again == pytest.approx(rows["regret"]["specialists", learner, 0], rel=0.01)
