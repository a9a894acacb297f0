"""Budgeted against answers worked out by hand."""

import io
import json
import pickle
from collections import defaultdict

import numpy as np
import pytest

import lvo_ref as lvo
from lvo_ref.datasets import mmlu_pro
from lvo_ref.saving.state import describe

# Within 4 cents, the best is the third action 3 times in 8 and otherwise the first.
TABLE = np.array([[0.5, 1, 0.1], [0.45, 3, 0.1], [0.1, 9, 0.9]])
NAMES = ["error", "cents", "delay"]


def router(budgets=None, weights=None, ranges=None, K=3, d=3, **options):
    ranges = {"cents": (0, 10)} if ranges is None else ranges
    learner = lvo.BayesLCB(K, NAMES[:d], ranges=ranges, **options)
    return lvo.Budgeted(learner, weights or {"error": 1}, budgets or {"cents": 4})


def serve(router, rounds=1000, table=TABLE, delay=0, noise=0.1, coins=False, seed=0):
    """Each round's mean outcomes. Those reported are noisy, and ``delay`` late."""
    rng, waiting, means = np.random.default_rng(seed), [], []
    for t in range(rounds):
        decision = router.act()
        means.append(np.array(table[decision.action], float))
        y = means[-1] * rng.uniform(1 - noise, 1 + noise, len(means[-1]))
        y[0] = rng.random() < means[-1][0] if coins else y[0]
        waiting.append((decision, y))
        if t >= delay:
            router.update(*waiting[t - delay])
    return np.array(means)


def saved(item):
    lvo.save(item, file := io.BytesIO())
    return lvo.load(io.BytesIO(file.getvalue()))


def test_the_weights_by_hand():
    r = router()
    assert r.weights == pytest.approx([1, 0, 0]) and r.overspend == {"cents": 0}
    for action in 2, 0:
        r.update(r.act(available=[action]), TABLE[action])
    price, m0, m = np.exp(5 / 5 - 3 / np.sqrt(34)) - 1, 0.4, (0.5 + 0.3) / 2
    assert r.weights[1:] / r.weights[0] == pytest.approx([price * m0 / m, 0])
    assert r.overspend == {"cents": pytest.approx(1)}


def test_two_budgets_bind_at_once():
    # Delay allows the third action a quarter; the cents left buy the second a half.
    error, cents, delay = serve(router({"delay": 0.3, "cents": 4}), 2000).mean(axis=0)
    assert error == pytest.approx(0.375, abs=0.01)
    assert (cents, delay) == pytest.approx((4, 0.3), rel=0.03)


def test_a_budget_that_does_not_bind_changes_nothing():
    slack, free = router({"cents": 20}), router().learner
    for _ in range(200):
        decision = slack.act()
        assert decision.action == free.act({"error": 1}).action
        slack.update(decision, TABLE[decision.action])
        free.update(decision, TABLE[decision.action])
    assert -12 < slack.overspend["cents"] < -11


@pytest.mark.parametrize("Learner", [lvo.VaRons, lvo.LinUCB])
def test_a_learner_that_hears_one_number_keeps_a_budget(Learner):
    r = lvo.Budgeted(Learner(3, NAMES), {"error": 1}, {"cents": 0.4})
    means = serve(r, 2000, TABLE / [1, 10, 1]).mean(axis=0)
    assert means[:2] == pytest.approx([0.35, 0.4], abs=0.015)


def test_a_budget_far_from_the_best_end_of_its_range():
    r = router({"cents": 104}, ranges={"cents": (0, 110)}, K=2, d=2)
    means = serve(r, table=[[0.5, 101], [0.1, 109]], noise=0).mean(axis=0)
    assert means[1] == pytest.approx(104, abs=0.05)


def test_a_floor_where_a_little_accuracy_costs_much():
    r = router({"error": 0.7}, {"cents": 1}, {"error": (1, 0), "cents": (0, 10)}, 2, 2)
    means = serve(r, table=[[0.67, 1], [0.73, 9]], noise=0).mean(axis=0)
    assert means[0] == pytest.approx(0.7, abs=0.001)
    assert r.overspend == {"error": pytest.approx(means[0] - 0.7)}


def test_small_prices_need_no_range():
    r = router({"error": 0.35}, {"cents": 1}, {})
    means = serve(r, table=TABLE * [1, 1e-4, 1]).mean(axis=0)
    assert means[:2] == pytest.approx([0.35, 0.0004], rel=0.03)


def test_a_budget_of_zero_still_seeks_the_better_free_action():
    means = serve(router({"cents": 0}, d=2), 2000, [[0.5, 0], [0.1, 0], [0.05, 5]])
    assert means[:, 0].mean() < 0.11 and means[:, 1].mean() < 0.05


@pytest.mark.parametrize("seed", range(4))
def test_so_it_does_among_several_free_and_paid_ones(seed):
    table = [[0.5, 0], [0.3, 0], [0.1, 0], [0, 5], [0.05, 1]]
    r = router({"cents": 0}, K=5, d=2, seed=seed)
    assert serve(r, 2000, table, coins=True, seed=seed)[:, 0].mean() < 0.12


@pytest.mark.parametrize("at", [5, 300])
def test_a_rare_violation_that_the_budget_allows_causes_no_panic(at):
    r, cents = router({"error": 0.001}, {"cents": 1}, d=2), []
    for _ in range(2000):
        decision = r.act()
        cents.append([1, 9, 9][decision.action])
        first = decision.action == 0 and cents.count(1) == at
        r.update(decision, [first, cents[-1]])
    assert r.overspend["error"] == pytest.approx(-0.0005) and np.mean(cents) < 2


@pytest.mark.parametrize(("at", "action"), [(20, 0), (20, 1), (500, 0), (500, 1)])
def test_a_time_out_does_not_spoil_a_budget_for_long(at, action):
    table = [[0.5, 100], [0.1, 500]]
    serve(r := router({"cents": 300}, ranges={"cents": (0, 500)}, K=2, d=2), at, table)
    r.update(r.act(available=[action]), [1, 60_000])
    after = serve(r, 2000, table)[:, 1]
    assert after.mean() < 300  # it is being repaid
    assert after[1000:].mean() == pytest.approx(300, rel=0.12)


def test_a_budget_that_cannot_be_kept_is_missed_by_little_more_than_it_must():
    serve(r := router({"cents": 0.5}))
    assert 0.5 < r.overspend["cents"] < 0.65  # the learner still explores


def test_a_loss_that_is_never_reported_leaves_the_budget_its_weight():
    r = router()
    for _ in range(500):
        decision = r.act()
        r.update(decision, {"cents": TABLE[decision.action, 1]})
    assert r.overspend["cents"] < 0.1


def test_a_quiet_month_is_not_spent_in_the_next():
    serve(r := router(K=2, d=2, memory=500), 2000, [[0.5, 1], [0.1, 2]])
    cents = serve(r, 1000, [[0.5, 1], [0.1, 9]])[:, 1]
    assert cents.mean() < 4.3 and cents[300:].mean() == pytest.approx(4, abs=0.3)


def test_under_a_long_delay_the_swings_die_down():
    means = serve(router(), 5000, delay=500)
    assert means[:, 1].mean() == pytest.approx(4, abs=0.3)
    assert means[4000:, 1].reshape(10, 100).mean(axis=1) == pytest.approx(4, abs=0.7)


@pytest.mark.parametrize("old", [0.5, 6, 100, 1e9])
def test_a_new_budget_holds_at_once_whatever_the_old_one(old):
    serve(r := router({"cents": old}), 500)
    pending = r.act()
    r.budgets = {"cents": 2}
    r.update(pending, {"cents": 9})  # it was spent under the old budget
    assert r.budgets == {"cents": 2} and r.overspend == {"cents": 0}
    assert 1.6 < serve(r, 300)[:, 1].mean() < 2.15


def test_a_tighter_budget_does_not_raise_the_spending_while_outcomes_are_late():
    serve(r := router(), 2000, delay=100)
    r.budgets = {"cents": 3}
    spent = serve(r, 2000, delay=100)[:, 1].reshape(-1, 100).mean(axis=1)
    assert spent.max() < 4.3 and spent[10:].mean() == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("graded", [1, 0.1])
def test_a_cheap_action_whose_grades_never_come_loses_its_traffic(graded):
    r, rng, played = router({"error": 0.3}, {"cents": 1}), np.random.default_rng(0), []
    for _ in range(3000):
        played.append(a := (decision := r.act()).action)
        r.update(decision, {"cents": TABLE[a, 1]})
        if a > 0 and rng.random() < graded:
            r.update(decision, {"error": TABLE[a, 0]})
    assert played.count(0) < 150
    assert TABLE[played[1000:], 0].mean() == pytest.approx(0.3, abs=0.03)


def test_a_budget_may_be_trimmed_at_every_request():
    r, cents = router(), []
    for t in range(1000):
        r.budgets = {"cents": 4 + 0.001 * (t % 2)}
        cents.append(serve(r, 1, seed=t)[0, 1])
    assert np.mean(cents) == pytest.approx(4, abs=0.1)


def test_budgets_are_replaced_as_a_whole_and_one_that_stays_keeps_its_price():
    serve(r := router({"cents": 4.1, "delay": 0.1}), 100)
    before = r.overspend["cents"]
    r.budgets = {"error": 1, "cents": 4.1}
    assert r.overspend == {"error": 0, "cents": before} and r.weights[2] == 0
    with pytest.raises(TypeError):
        r.budgets["cents"] = 2
    with pytest.raises(ValueError, match="usd"):
        r.budgets = {"usd": 2}
    assert saved(r).budgets == {"error": 1, "cents": 4.1}


def test_each_outcome_moves_its_own_price_and_its_own_mean():
    r = router({"cents": 4, "delay": 0.3})
    decisions = [r.act() for _ in range(4)]
    for decision in decisions:
        r.update(decision, {"cents": 3})
    assert r.weights == pytest.approx([1, 0, 0])
    r.update(decisions[1], {"delay": 0.8})
    assert r.overspend == pytest.approx({"cents": -1, "delay": 0.5})
    assert r.weights[2] > 1e-9 > r.weights[1]


def test_the_least_price_with_few_late_grades_and_few_slow_answers_across_restarts():
    # Dollars, accuracy and the share that is slow. Speed allows the second 3/14 of the
    # requests; accuracy then needs a share of the third.
    options = np.array([[2e-4, 0.6, 0.02], [5e-4, 0.85, 0.16], [2e-3, 0.95, 0.02]])
    share = (0.2 - 0.25 * 3 / 14) / 0.35
    least = 2e-4 + 3e-4 * 3 / 14 + 1.8e-3 * share
    learner = lvo.BayesLCB(3, ["usd", "right", "slow"], ranges={"right": (1, 0)})
    r = lvo.Budgeted(learner, {"usd": 1}, {"right": 0.8, "slow": 0.05})
    rng, due, means, grades = np.random.default_rng(0), defaultdict(list), [], []
    for t in range(8000):
        r = saved(r) if t % 1000 == 0 else r
        decision = r.act()
        means.append(options[decision.action])
        right, slow = rng.random(2) < means[-1][1:]
        r.update(decision, {"usd": means[-1][0], "slow": slow})
        if rng.random() < 0.1:
            due[t + 200].append((json.dumps(decision.to_dict()), right))
        for text, right in due.pop(t, []):
            r.update(lvo.Decision(**json.loads(text)), {"right": right})
            grades.append(right)
    usd, right, slow = np.mean(means, axis=0)
    assert right > 0.775 and slow < 0.055 and usd < 1.15 * least  # 780 grades: ±0.014
    assert r.overspend["right"] == pytest.approx(np.mean(grades) - 0.8)


@pytest.mark.parametrize(("budget", "mixture"), [(5000, 0.535), (15_000, 0.421)])
def test_it_routes_real_questions_within_a_budget(budget, mixture):
    world = mmlu_pro.environment(weights={"error": 1}, budgets={"compute": budget})
    build = lvo.recipe(lvo.Budgeted, learner=lvo.recipe(lvo.BayesLCB))
    run = world.play(r := build(world, 0), 5000)
    assert run.outcomes[:, 1].mean() == pytest.approx(budget + r.overspend["compute"])
    assert run.overspend[-1] < 0.03
    assert run.pseudo_regret[-1] + world.best[0] < mixture + 0.01


@pytest.mark.parametrize("copy", [saved, lambda r: pickle.loads(pickle.dumps(r))])
def test_a_copy_resumes_with_a_decision_pending(copy):
    serve(original := router({"cents": 4, "delay": 0.3}, contexts={"task": ["a"]}), 50)
    pending, twin = original.act(context={"task": "a"}), copy(original)
    for r in original, twin:
        r.update(pending, TABLE[pending.action])
    assert serve(twin, 50, delay=5).tolist() == serve(original, 50, delay=5).tolist()
    assert twin.overspend == original.overspend


@pytest.mark.parametrize(
    ("learner", "weights", "budgets", "cause"),
    [
        (lvo.BayesLCB(3, 3), [1, 0, 0], {"delay": 1}, "list of names"),
        (lvo.VaRons(3, NAMES), {"error": 1}, {"cents": 4}, r"'cents'.*\[0, 1\]"),
        (None, {"error": 2}, {"cents": 4}, "weights"),
        (None, {"error": 1}, {"usd": 4}, "budgets may name only.*cents"),
        (None, {"error": 1}, {}, "budgets must hold at least one"),
        (None, {"error": 1}, 4, "budgets must map"),
        (None, {"error": 1}, {"cents": np.nan}, "budgets: 'cents' is nan"),
        (None, {"error": 1}, {"cents": "4"}, "budgets: 'cents'"),
        (None, {"error": 1}, {"cents": 4e20}, "check its units"),
    ],
)
def test_a_bad_goal_is_refused_by_name(learner, weights, budgets, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        lvo.Budgeted(learner or router().learner, weights, budgets)


@pytest.mark.parametrize(
    ("decision", "outcomes", "cause"),
    [
        (lvo.Decision(0, 1), 0.5, "one number"),
        (lvo.Decision(0, 1), {"cents": 1, "usd": 1}, "may name only"),
        (lvo.Decision(0, 1), [2, 1, 0], "'error' is 2"),
        (lvo.Decision(3, 1), TABLE[0], "decision.action"),
        (lvo.Decision(0, 1, number="7"), TABLE[0], "decision.number"),
        (lvo.Decision(0, 1, context={"task": "a"}), TABLE[0], "context"),
        (0, TABLE[0], "decision must be"),
    ],
)
def test_a_refused_update_changes_nothing(decision, outcomes, cause):
    serve(r := router(), 10)
    before = pickle.loads(pickle.dumps(describe(r)))
    with pytest.raises((TypeError, ValueError), match=cause):
        r.update(decision, outcomes)
    np.testing.assert_equal(describe(r), before)


def test_a_new_option_is_taken_up_and_explained():
    serve(r := router(K=2), 300)
    assert r.learner.add_action() == 2 and r.n_actions == 3
    assert serve(r).mean(axis=0)[:2] == pytest.approx([0.35, 4], rel=0.05)
    why = saved(r).explain()
    assert why["cents estimate"].tolist() == pytest.approx([1, 3, 9], rel=0.1)
    assert why["score"].idxmin() == r.probabilities().argmax()
