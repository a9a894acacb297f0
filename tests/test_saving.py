import io
import os
import pickle
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

import lvo_ref as lvo
from lvo_ref.saving import files as saving
from lvo_ref.saving.migrations import VERSION
from lvo_ref.saving.state import KINDS, describe

# The files of each format were written by the release that introduced it. Never write
# them again. What each learner had learned is tested in tests/migrations.
SAVED = Path(__file__).parent / "saved"
FILES = sorted(SAVED.glob("*/*.lvo"))
CURRENT = sorted(SAVED.glob(f"{VERSION}/*.lvo"))


def short(path):
    return f"{path.parent.name}/{path.stem}"


def a_table():
    columns = {
        "name": ["NA", "=1+2", "NA", "Café <b>"],
        "gain": [0.5, 0.75, 1.0, 0.625],
        "cost": [1.5, 9.5, 3.5, 5.5],
        "fee": [2, 2, 2, 2],
        "size": [7, 8, 7, 9],
    }
    roles = {"minimize": ["cost", "fee"], "maximize": ["gain"], "features": ["size"]}
    return lvo.Table(columns, action="name", bounds={"gain": (0, 1)}, **roles)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "item.lvo"


def contents(path):
    with path.open("rb") as file:
        return saving._unpacked(file)


def load_fields(fields):
    return lvo.load(io.BytesIO(saving._packed(fields)))


def test_every_exported_learner_has_a_file_in_the_current_format():
    exported = {name for name in lvo.__all__ if hasattr(getattr(lvo, name), "update")}
    exported -= {"Learner", "Game"}  # these are for users to complete
    assert exported <= set(KINDS)
    assert exported | {"Table"} == {contents(file)["kind"] for file in CURRENT}


def today(file):
    """Its fields, once it has been loaded and saved again."""
    lvo.save(lvo.load(file), again := io.BytesIO())
    return saving._unpacked(again)


@pytest.mark.parametrize("file", CURRENT, ids=short)
def test_the_fields_change_only_with_the_version(file):
    np.testing.assert_equal(today(file), contents(file))


@pytest.mark.parametrize("file", FILES, ids=short)
def test_what_is_saved_again_keeps_its_fields(file):
    fields = today(file)
    np.testing.assert_equal(today(io.BytesIO(saving._packed(fields))), fields)


@pytest.mark.parametrize("file", FILES, ids=short)
def test_a_file_of_any_format_opens_with_its_counts_and_generator(file, path):
    lvo.save(lvo.load(file), path)
    old, new = contents(file), contents(path)
    for name in {"kind", "n_actions", "objectives", "n_updates", "rng"} & set(old):
        assert new[name] == old[name]


def test_a_table_in_format_1_still_scales_alike():
    table = lvo.load(SAVED / "1/Table.lvo")
    assert table.actions == ("NA", "=1+2", "Café <b>")
    assert table.objectives == ("cost", "fee", "gain")
    assert table.losses.tolist() == [[0.125, 0, 0.25], [1, 0, 0.25], [0.5, 0, 0.375]]
    assert table.features.tolist() == [[7], [8], [9]]
    assert table.scale({"gain": 0.25, "fee": 2, "cost": 7.5}).tolist() == [
        0.75,
        0,
        0.75,
    ]


def test_a_table_comes_back_whole_and_does_not_warn_again(path, recwarn):
    columns = {"a": ["x", "y"], "b": [1, 5]}
    clipped = lvo.Table(columns, action="a", maximize=["b"], bounds={"b": (0, 2)})
    for table in (a_table(), clipped):
        lvo.save(table, path)
        restored = lvo.load(path)
        np.testing.assert_equal(restored.losses, table.losses)
        np.testing.assert_equal(vars(restored), vars(table))
    assert len(recwarn) == 1


def test_an_open_binary_file_serves_as_a_path_does(path):
    with path.open("wb") as file:
        lvo.save(lvo.VaRons(3, 2), file)
    with path.open("rb") as file:
        assert lvo.load(file).n_actions == lvo.load(path).n_actions == 3
    with path.open() as text, pytest.raises(TypeError, match='"rb" or "wb"'):
        lvo.load(text)


def test_other_things_are_refused_by_name(path):
    class Mine(lvo.VaRons):
        pass

    for item in (Mine(2, 2), "a path"):
        with pytest.raises(TypeError, match=f"{type(item).__name__} cannot be saved"):
            lvo.save(item, path)
    assert not path.exists()


def test_a_process_that_dies_while_saving_leaves_the_old_file(path):
    lvo.save(lvo.VaRons(3, 2), path)
    before = path.read_bytes()
    code = (
        "import os, sys, lvo_ref as lvo\n"
        "os.fsync = lambda *arguments, **options: os._exit(7)\n"
        "lvo.save(lvo.VaRons(5, 2), sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 7
    assert path.read_bytes() == before
    (draft,) = set(path.parent.iterdir()) - {path}
    os.utime(draft, (0, 0))  # long ago
    lvo.save(lvo.VaRons(3, 2), path)
    assert list(path.parent.iterdir()) == [path]


def test_a_save_in_the_middle_of_another_spoils_neither(path, monkeypatch):
    def interrupted(descriptor):
        monkeypatch.undo()
        lvo.save(lvo.VaRons(5, 2), path)
        assert lvo.load(path).n_actions == 5

    monkeypatch.setattr(os, "fsync", interrupted)
    lvo.save(lvo.VaRons(3, 2), path)
    assert lvo.load(path).n_actions == 3 and list(path.parent.iterdir()) == [path]


def test_a_file_that_takes_only_part_is_an_error():
    class Narrow(io.RawIOBase):
        def write(self, data):
            return 100

    with pytest.raises(OSError, match="took only 100 of"):
        lvo.save(lvo.VaRons(3, 2), Narrow())


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_a_private_file_stays_private_where_chmod_is_refused(path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError("not on this file system")

    path.touch(mode=0o600)
    monkeypatch.setattr(os, "chmod", refuse)
    lvo.save(lvo.VaRons(3, 2), path)
    assert lvo.load(path).n_actions == 3 and path.stat().st_mode & 0o777 == 0o600


def test_copies_with_their_own_seeds_follow_their_logged_probabilities(path):
    lvo.save(lvo.Fair(lvo.BayesLCB(3, 2, floor=0.2), [1, 0.5]), path)
    actions = [lvo.load(path, seed=request).act().action for request in range(300)]
    assert np.bincount(actions) / 300 == pytest.approx([1 / 3] * 3, abs=0.08)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def full(descriptor):
        raise OSError("no space left")

    lvo.save(lvo.VaRons(3, 2), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="no space"):
        lvo.save(lvo.VaRons(5, 2), path)
    assert lvo.load(path).n_actions == 3
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_saving_keeps_a_link_and_the_permissions(path):
    path.touch(mode=0o600)
    (link := path.with_name("link")).symlink_to(path)
    lvo.save(lvo.VaRons(3, 2), link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o600
    assert lvo.load(path).n_actions == 3


def test_a_path_that_cannot_be_a_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no folder.*absent"):
        lvo.save(a_table(), tmp_path / "absent" / "table.lvo")
    with pytest.raises(ValueError, match="ordinary file"):
        lvo.save(a_table(), tmp_path)


def test_a_cut_off_file_is_refused_and_a_changed_byte_is_never_misread(path):
    data = (SAVED / "1/VaRons.lvo").read_bytes()
    whole, refused = describe(lvo.load(SAVED / "1/VaRons.lvo")), 0
    for i in range(0, len(data), 7):
        path.write_bytes(data[:i])
        with pytest.raises(ValueError, match="cut off"):
            lvo.load(path)
        path.write_bytes(data[:i] + bytes([data[i] ^ 4]) + data[i + 1 :])
        try:
            np.testing.assert_equal(describe(lvo.load(path)), whole)
        except ValueError:
            refused += 1
    assert refused > 0.8 * len(data) / 7


class Trap:
    """Makes a folder when unpickled."""

    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (self.folder,)


def test_a_foreign_file_is_refused_and_no_pickle_is_run(path):
    trap = Trap(path.with_name("sprung"))
    np.savez(arrays := io.BytesIO(), theta=np.ones(3))
    np.save(objects := io.BytesIO(), np.array([trap]))
    with (
        zipfile.ZipFile(SAVED / "1/VaRons.lvo") as ours,
        zipfile.ZipFile(disguised := io.BytesIO(), "w") as theirs,
    ):
        theirs.writestr("header.json", ours.read("header.json"))
        theirs.writestr("theta.npy", objects.getvalue())
    for data in (b"a,b\n", pickle.dumps(trap), arrays.getvalue(), disguised.getvalue()):
        path.write_bytes(data)
        with pytest.raises(ValueError, match="did not write it"):
            lvo.load(path)
    assert not trap.folder.exists()


@pytest.mark.parametrize("file", CURRENT, ids=short)
def test_every_field_is_checked(file):
    fields = contents(file)
    for field, value in fields.items():
        faults = [["not", "this"] if isinstance(value, dict) else {"not": ["this"]}]
        if isinstance(value, np.ndarray) and value.size:
            faults += [value[None], value.astype("f4"), value * np.nan]
        if isinstance(value, float):
            faults += [np.nan, "1"]
        rest = {key: fields[key] for key in fields if key != field}
        for broken in [rest, *({**rest, field: fault} for fault in faults)]:
            with pytest.raises(ValueError, match="cannot be loaded"):
                load_fields(broken)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("VaRons", {"version": 99, "kind": "New"}, "version 99.*Upgrade"),
        ("VaRons", {"kind": "New"}, "no kind 'New'"),
        ("VaRons", {"n_actions": 5}, "theta.*shape"),
        ("VaRons", {"n_actions": 10**12}, "limit"),
        ("ConVaRons", {"features": np.zeros((4, 2))}, "theta.*shape"),
    ],
)
def test_a_value_that_no_release_wrote_is_refused(name, change, message):
    with pytest.raises(ValueError, match=message):
        load_fields(contents(SAVED / f"1/{name}.lvo") | change)


@pytest.mark.parametrize("file", sorted(SAVED.glob("1/[!T]*")), ids=short)
def test_a_false_size_is_refused_before_anything_is_allocated(file):
    data = io.BytesIO(saving._packed(contents(file) | {"n_actions": 30_000_000}))
    tracemalloc.start()
    with pytest.raises(ValueError, match="cannot be loaded"):
        lvo.load(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000
