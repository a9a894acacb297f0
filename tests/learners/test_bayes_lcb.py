import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import lvo_ref as lvo
from lvo_ref.learners.bayes_lcb import MAX_ACTIONS_WITH_FEATURES
from lvo_ref.maths.gaussian import forecast

THREE = np.array([[0.1, 0.8], [0.8, 0.1], [0.35, 0.35]])


def teach(learner, losses, n, *, noise=0.0, seed=0):
    """Feed it a log of uniform play."""
    rng, (K, d) = np.random.default_rng(seed), losses.shape
    actions, W = rng.integers(K, size=n), rng.dirichlet(np.ones(d), n)
    y = ((losses[actions] * W).sum(axis=1) + noise * rng.normal(size=n)).clip(0, 1)
    for a, w, loss in zip(actions, W, y):
        learner.update(lvo.Decision(a, 1 / K, weights=w), loss)


def router(**options):
    return lvo.BayesLCB(
        3,
        ["error", "ms"],
        ranges={"ms": (0, 500)},
        contexts={"task": ["law", "maths"], "tokens": (0, 100)},
        **options,
    )


def route(learner, rounds):
    """Scalars, vectors and lone objectives in turn. Returns (a, channel, w, f, y)."""
    log = []
    for t in rounds:
        rng = np.random.default_rng(t)
        w, task, tokens = rng.dirichlet([1, 1]), rng.integers(2), rng.uniform(0, 100)
        context = {"task": ["law", "maths"][task], "tokens": tokens}
        decision = learner.act(w, context=context)
        decision = lvo.Decision(**json.loads(json.dumps(decision.to_dict())))
        y, f = rng.random(2), np.array([1, 1 - task, task, tokens])
        rows = [(0, w, w @ y), (1, [1, 0], y[0]), (2, [0, 1], y[1])]
        outcome, seen = [
            (w @ y, rows[:1]),
            ([y[0], 500 * y[1]], rows[1:]),
            ({"ms": 500 * y[1]}, rows[2:]),
        ][t % 3]
        learner.update(decision, outcome)
        log += [(decision.action, j, v, f, loss) for j, v, loss in seen]
    return log


@pytest.mark.parametrize("n", [3, 40, 48])
@pytest.mark.parametrize("features", [None, THREE])
def test_mixed_feedback_gives_the_gaussian_process_posterior(n, features):
    learner = router(features=features)
    log, model = route(learner, range(n)), learner._model
    (centre, scale, _), m = model.scales.table, model.basis.shape[1]
    middle = np.array([0, 0, 0, 50 + 50 * model.scales.middle[3]])
    gain = np.array([1, 1, 1, model.scales.gain[3] / 50])
    own, shared = model.own[1:].reshape(2, 4), model.shared[1 + m :].reshape(2, -1)

    def covariance(p, q):
        (a, _, v, f, _), (b, _, w, g, _) = p, q
        v, w, fg = v * scale[1:], w * scale[1:], (f - middle) * (g - middle) * gain**2
        psi = model.basis[a] * model.basis[b]
        level = model.shared[: 1 + m] @ np.r_[1, psi] + (a == b) * model.own[0]
        rest = shared @ np.r_[fg, psi] + (a == b) * own @ fg
        return v.sum() * w.sum() * level + (v * w) @ rest

    w, context = np.array([0.3, 0.7]), {"task": "law", "tokens": 75}
    points = log + [(a, None, w, np.array([1, 1, 0, 75]), None) for a in range(3)]
    prior = np.array([[covariance(p, q) for q in points] for p in points])
    noise = np.diag([model.noise[j, a] * scale[j] ** 2 for a, j, *_ in log])
    pull = prior[-3:, :-3] @ np.linalg.inv(prior[:-3, :-3] + noise)
    means = w @ centre[1:] + pull @ [y - v @ centre[1:] for _, _, v, _, y in log]
    s = np.sqrt(np.diag(prior[-3:, -3:] - pull @ prior[:-3, -3:]))
    assert learner.predict(w, context=context) == pytest.approx(means)
    assert learner.estimates(context=context)[0] @ w == pytest.approx(means)
    z, _, H, _ = model.scales.regressor(w, learner._context(context).f)
    assert H * forecast(model.belief, z, np.arange(3))[1] == pytest.approx(s)


def test_contexts_and_ranges_are_saved():
    learner = router(features=THREE, memory=30, floor=0.01)
    route(learner, range(20))
    lvo.save(learner, file := io.BytesIO())
    again = lvo.load(io.BytesIO(file.getvalue()))
    assert again.ranges == {"error": (0, 1), "ms": (0, 500)}
    assert again.contexts == {"task": ("law", "maths"), "tokens": (0, 100)}
    first, second = (route(each, range(20, 60)) for each in (learner, again))
    assert [row[0] for row in first] == [row[0] for row in second]
    assert np.array_equal(learner.estimates(), again.estimates())


@pytest.mark.parametrize(
    ("context", "outcome"),
    [
        (None, {"error": 0, "ms": 1e20}),
        ({"task": "art"}, 0.5),
        ({"task": "art"}, [0, 9]),
    ],
)
def test_a_refused_update_changes_nothing(context, outcome):
    learner = router()
    learner.update(learner.act([1, 0]), 0.5)
    before = pickle.dumps(learner)
    with pytest.raises(ValueError, match=r"'ms'|'art'"):
        learner.update(lvo.Decision(0, 1.0, weights=[1, 0], context=context), outcome)
    assert pickle.dumps(learner) == before


def test_the_gaps_in_a_data_frame_are_contexts_that_are_not_known():
    rows = [{"task": "law", "tokens": None}, {"task": None, "tokens": 80}]
    plain, framed, frame = router(), router(), pd.DataFrame(rows)
    for i in 5 * [0, 1]:
        plain.update(plain.act([1, 0], context=rows[i]), [i, 100])
        framed.update(framed.act([1, 0], context=frame.iloc[i]), [i, 100])
    assert np.array_equal(plain._model.alone, framed._model.alone)


def test_noise_is_fitted_for_each_action_and_objective():
    rng, learner = np.random.default_rng(0), lvo.BayesLCB(2, 2, ranges=[(0, 1)] * 2)
    deviations = np.array([[0.1, 0.4], [0.3, 0.1]])
    for a in 600 * [0, 1]:
        learner.update(lvo.Decision(a, 0.5), rng.normal(0.1, deviations[a]))
    assert learner.estimates()[1] == pytest.approx(deviations / 600**0.5, rel=0.1)


@pytest.mark.parametrize("vectors", [True, False])
def test_a_noisy_category_has_its_own_deviation(vectors):
    rng, learner = np.random.default_rng(0), lvo.BayesLCB(1, 2, contexts={"c": [*"ab"]})
    for c in 50 * [*"aaaaaaaaab"]:
        y = np.full(2, rng.normal(*{"a": (0.3, 0.002), "b": (0.5, 0.1)}[c]))
        decision = lvo.Decision(0, 1.0, weights=[1, 0], context={"c": c})
        learner.update(decision, y if vectors else y[0])
    deviation = learner.estimates(context={"c": "b"})[1][0, 0]
    assert deviation == pytest.approx(0.1 / 50**0.5, rel=0.25)


def test_a_context_is_trusted_as_far_as_it_matters():
    rng, errors, trust = np.random.default_rng(0), {}, {}
    tasks, base = list("abcdefgh"), rng.uniform(0.3, 0.7, (10, 1))
    effects = rng.uniform(-0.2, 0.2, (10, 8))
    for size in (0, 1):
        losses = base + size * effects
        learner = lvo.BayesLCB(10, 1, contexts={"task": tasks})
        for a, c in rng.permutation(3 * list(np.ndindex(10, 8))):
            decision = lvo.Decision(a, 0.1, context={"task": tasks[c]})
            learner.update(decision, [losses[a, c] + rng.uniform(-0.1, 0.1)])
        found = [learner.predict([1], context={"task": task}) for task in tasks]
        errors[size] = np.std(found - losses.T)
        trust[size] = learner._model.own[2] * learner._model.scales.table[1, 1] ** 2
    apart = 0.2 / np.sqrt(12 * 3)  # the error of a mean of each cell's three outcomes
    assert errors[0] < errors[1] and errors[0] < apart
    assert trust[1] == pytest.approx(effects.var(), rel=0.3) and trust[0] < trust[1] / 5


@pytest.mark.parametrize("features", [None, THREE])
def test_until_an_outcome_arrives_all_actions_tie(features):
    p = router(features=features).probabilities([0.2, 0.8], context={"task": "law"})
    assert p == pytest.approx([1 / 3] * 3)


def test_with_memory_an_idle_action_is_tried_again_even_without_noise():
    learner = lvo.BayesLCB(2, 1, memory=100)
    lvo.Environment([[0.3], [0.9]], noise=0).play(learner, 500)
    run = lvo.Environment([[0.3], [0.1]], noise=0).play(learner, 600)
    assert run.actions[-200:].mean() > 0.9


def test_a_billion_alike_outcomes_do_not_break_the_arithmetic():
    learner = lvo.BayesLCB(2, 2)
    learner.update(lvo.Decision(0, 0.5, weights=[0.3, 0.7]), 0.5)
    learner._model.fade(1e9)
    for _ in range(10):
        learner._model.refit(caution=30)
    assert learner.predict([0.3, 0.7])[0] == pytest.approx(0.5)
    assert 0.1 < learner.estimates()[1][0, 0] < 3


@pytest.mark.parametrize("noise", [0.002, 0.02, 0.1])
def test_it_finds_the_noise_level(noise):
    learner = lvo.BayesLCB(3, 2)
    teach(learner, 0.3 + THREE / 2, 1000, noise=noise)
    assert 0.75 < learner.noise / noise < 1.33


def test_without_noise_it_becomes_exact_and_stops_exploring():
    learner = lvo.BayesLCB(3, 2)
    regret = lvo.Environment(THREE, noise=0).play(learner, 5000).regret
    assert learner.estimates()[0] == pytest.approx(THREE, abs=1e-3)
    assert regret[-1] - regret[100] < 0.01


@pytest.mark.parametrize("loss", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("memory", [None, 20])
def test_constant_weights_and_losses_do_not_break_the_arithmetic(loss, memory):
    learner = lvo.BayesLCB(3, 2, features=THREE, memory=memory)
    for _ in range(300):
        decision = learner.act([0.3, 0.7])
        learner.update(decision, loss)
    assert np.isfinite(learner.estimates()).all()
    assert learner.predict([0.3, 0.7])[decision.action] == pytest.approx(loss, abs=0.1)


def test_what_actions_share_informs_one_never_played():
    learner = lvo.BayesLCB(21, 2)
    teach(learner, np.tile([0.1, 0.8], (20, 1)), 200, noise=0.01)
    assert learner.estimates()[0][20] == pytest.approx([0.1, 0.8], abs=0.03)


def test_features_predict_an_unplayed_action_along_a_curve():
    x = np.r_[np.delete(np.linspace(-1, 1, 31), 15), 0.0]
    losses = np.c_[0.1 + 0.8 * x**2, 0.9 - 0.8 * x**2]
    learner = lvo.BayesLCB(31, 2, features=x[:, None])
    teach(learner, losses[:30], 300)
    assert learner.estimates()[0][30] == pytest.approx([0.1, 0.9], abs=0.03)


def test_useless_features_are_overruled():
    rng = np.random.default_rng(0)
    losses, learner = rng.random((40, 2)), lvo.BayesLCB(40, 2, features=np.eye(40, 2))
    teach(learner, losses, 800)
    assert learner.estimates()[0] == pytest.approx(losses, abs=0.01)


def test_memory_follows_a_table_that_changes():
    errors = {}
    for memory in (None, 100):
        learner = lvo.BayesLCB(3, 2, memory=memory)
        teach(learner, THREE, 1000, noise=0.02)
        teach(learner, THREE[::-1], 500, noise=0.02, seed=1)
        errors[memory] = abs(learner.estimates()[0] - THREE[::-1]).max()
    assert errors[100] < 0.03 and errors[None] > 0.2


def test_an_outcome_fades_to_one_over_e_in_memory_updates():
    learner, w = lvo.BayesLCB(2, 1, memory=400), [1.0]
    for t in range(401):
        learner.update(lvo.Decision(int(t > 0), 0.5, weights=w), 0.5)
    assert learner._model.weighted[0, 0, 0] == pytest.approx(1 / np.e, rel=0.15)


def test_the_floor_holds_for_every_action_on_offer():
    learner = lvo.BayesLCB(3, 2, floor=0.1)
    teach(learner, THREE, 100)
    assert learner.probabilities([1, 0]) == pytest.approx([0.8, 0.1, 0.1])
    assert learner.probabilities([1, 0], available=[1, 2]) == pytest.approx(
        [0, 0.1, 0.9]
    )


@pytest.mark.parametrize("seed", range(1000, 1003))
def test_an_adversary_finds_no_lasting_mistake(seed):
    losses = np.random.default_rng(seed).random((5, 2))
    world = lvo.Environment(losses, weights="adversarial")
    regret = world.play(lvo.BayesLCB(5, 2), 1500, seed=seed).regret
    assert regret[-1] - regret[999] < 25


def test_the_state_does_not_grow_with_the_rounds():
    learner, sizes = lvo.BayesLCB(3, 2), []
    for n in (300, 3000):
        teach(learner, THREE, n, noise=0.1)
        sizes.append(len(pickle.dumps(learner)))
    assert abs(sizes[1] - sizes[0]) < 16


@pytest.mark.parametrize(
    ("n_actions", "options", "message"),
    [
        (3, {"floor": 0.34}, "floor"),
        (3, {"floor": -0.1}, "floor"),
        (10, {"contexts": {str(k): (0, 1) for k in range(384)}}, "384 .* is 290"),
        (10**6, {"contexts": {"task": list("abcd")}}, "4 columns"),
        (3, {"memory": 0}, "memory"),
        (3, {"features": np.ones((2, 1))}, "one row for each of the 3"),
        (3, {"features": [[0.0], [np.nan], [1.0]]}, "features"),
        (MAX_ACTIONS_WITH_FEATURES + 1, {"features": [[0.0]]}, "at most 5,000"),
    ],
)
def test_bad_options_are_refused_by_name(n_actions, options, message):
    with pytest.raises(ValueError, match=message):
        lvo.BayesLCB(n_actions, 2, **options)


def test_a_state_too_large_is_blamed_on_its_cause():
    with pytest.raises(ValueError, match="500 objectives, with features would"):
        lvo.BayesLCB(100, 500, features=np.eye(100))


def test_it_plays_at_the_limit_on_actions_with_features():
    x = np.random.default_rng(0).random((MAX_ACTIONS_WITH_FEATURES, 2))
    learner = lvo.BayesLCB(len(x), 2, features=x)
    run = lvo.Environment(x, noise=0).play(learner, 30)
    assert run.losses[-10:].mean() < 0.1


def test_the_plot_shows_the_estimates_and_keeps_names_as_text():
    learner, ax = lvo.BayesLCB(3, ["_cost", "$ per $^"]), Figure().subplots()
    teach(learner, THREE, 30, noise=0.1)
    assert learner.plot(actions=["a", r"$\oops$", "<c>"], ax=ax) is ax
    ax.figure.draw_without_rendering()  # a name read as a formula would raise here
    assert len(ax.get_legend().get_texts()) == 2
    for bars, mean, s in zip(ax.containers, *(x.T for x in learner.estimates())):
        ends = np.array(bars.lines[2][0].get_segments())[:, :, 0]
        assert ends == pytest.approx(np.c_[mean - 2 * s, mean + 2 * s])
    with pytest.raises(ValueError, match="actions must be a list of 3 names"):
        learner.plot(actions="abc")
