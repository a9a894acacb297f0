"""A BayesLCB of an old format, against a new one that is fed the same outcomes."""

import io
import json
import zipfile

import numpy as np
import pytest

import lvo_ref as lvo
from lvo_ref.saving.files import _packed, _unpacked
from tests.migrations import format_1
from tests.migrations.format_1 import FEATURES, LOSSES, NAMES, SAVED

PLAYED = {  # the actions of the 50 rounds before each file was written
    "BayesLCB": "10322300311000112010121000021102101020103021101122",
    "BayesLCB.features": "03121302310010213033121000021102021020103121101222",
}


def fed(learner, name):
    for t, a in enumerate(map(int, PLAYED[name])):
        decision = lvo.Decision(a, 1.0, weights=format_1.weights(t))
        learner.update(decision, format_1.loss(t, a))
    return learner


def test_every_outcome_survives():
    old, new = lvo.load(SAVED / "BayesLCB.lvo"), fed(lvo.BayesLCB(4, 3), "BayesLCB")
    assert old._tally.outcomes == pytest.approx(new._tally.outcomes)
    assert old._model.scales.table[0] == pytest.approx(
        new._model.scales.table[0], abs=0.02
    )
    assert np.array(old.estimates()) == pytest.approx(
        np.array(new.estimates()), abs=0.03
    )


def test_features_settings_faded_counts_and_generator_survive():
    path = SAVED / "BayesLCB.features.lvo"
    old = lvo.load(path)
    new = lvo.BayesLCB(4, NAMES, features=FEATURES, floor=0.05, memory=80)
    fed(new, "BayesLCB.features")
    assert (old.objectives, old.n_updates, old._memory) == (tuple(NAMES), 50, 80)
    assert old._model.basis == pytest.approx(new._model.basis, abs=1e-6)
    assert np.array(old.estimates()) == pytest.approx(
        np.array(new.estimates()), abs=0.03
    )
    assert old.probabilities([1, 0, 0]) == pytest.approx([0.85, 0.05, 0.05, 0.05])
    with zipfile.ZipFile(path) as archive:
        counts = np.load(io.BytesIO(archive.read("ledger.npy")))[:, 1]
        generator = json.loads(archive.read("header.json"))["rng"]
    assert old._tally.outcomes[0, 0] == pytest.approx(counts)
    assert old._rng.bit_generator.state == generator


def test_it_goes_on_with_vectors_and_is_saved_again():
    learner = lvo.load(SAVED / "BayesLCB.features.lvo")
    for _ in range(30):
        decision = learner.act([0.2, 0.3, 0.5])
        learner.update(decision, dict(zip(NAMES, LOSSES[decision.action])))
    lvo.save(learner, file := io.BytesIO())
    again = lvo.load(io.BytesIO(file.getvalue()))
    assert again.predict([0.2, 0.3, 0.5])[2] == pytest.approx(0.33, abs=0.02)


def format_2(name):
    with (SAVED.with_name("2") / f"{name}.lvo").open("rb") as file:
        return _unpacked(file)


@pytest.mark.parametrize("name", ["BayesLCB", "BayesLCB.contexts", "Budgeted", "Fair"])
def test_format_2_keeps_its_counts_and_its_estimates(name):
    fields = format_2(name)
    opened, old = lvo.load(io.BytesIO(_packed(fields))), fields.get("learner", fields)
    learner, model = getattr(opened, "learner", opened), old["model"]
    u = (model["mu"] + model["B"] @ model["theta"]).reshape(4, 4, -1)[..., 0]
    assert learner.estimates()[0] == pytest.approx(0.5 + u[:, :1] + u[:, 1:], abs=0.05)
    counts = model["records"][..., 0, 0]
    assert learner._tally.outcomes[0, : len(counts.T)] == pytest.approx(counts.T)
    assert learner._rng.bit_generator.state == old["rng"]
    assert (learner._floor, learner._memory) == (old["floor"], old["memory"])


def test_format_2_with_contexts_goes_on_as_a_new_learner_does():
    fields, rng = (
        format_2("BayesLCB.contexts") | {"memory": None},
        np.random.default_rng(0),
    )
    declared = fields["contexts"]["declared"]
    like = lvo.load(io.BytesIO(_packed(fields)))
    new = lvo.BayesLCB(
        4, NAMES, ranges=like.ranges, contexts=declared, features=FEATURES
    )
    records = fields["model"]["records"] = np.zeros((4, 4, 17, 17))

    def teach(*learners):
        for a in 100 * [0, 1, 2, 3]:
            w, task, size = rng.dirichlet([1, 1, 1]), rng.integers(2), rng.uniform(0, 9)
            y = LOSSES[a] + 0.1 * task + size / 90 + rng.uniform(-0.1, 0.1, 3)
            context = {"task": "ab"[task], "size": size}
            decision = lvo.Decision(a, 0.25, weights=w, context=context)
            for learner in learners:
                learner.update(decision, w @ y)
                learner.update(decision, like.reader.outcomes(y))
            for channel, v in enumerate([w, *np.eye(3)]):
                z = np.kron([1, *v], [1, 1 - task, task, size / 4.5 - 1])
                records[a, channel] += np.outer(*2 * [[*z, v @ y - 0.5]])

    teach(new)
    old = lvo.load(io.BytesIO(_packed(fields)))
    for _ in range(2):  # when it is opened, and after more outcomes
        found = [
            each.estimates(context={"task": "b", "size": 8}) for each in (old, new)
        ]
        assert found[0][0] == pytest.approx(found[1][0], abs=0.005)
        assert found[0][1] == pytest.approx(found[1][1], rel=0.25)
        assert old._tally.outcomes[:3] == pytest.approx(new._tally.outcomes[:3])
        teach(old, new)
