import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from models_core.bundle import BundleError, pack, read_bundle, unpack, write_bundle
from models_core.fold_in import fold_in_item, fold_in_user
from models_core.model import Item, User


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_same_seed_gives_the_same_bundle(site, bundle, tmp_path):
    write_bundle(site.train(), tmp_path)
    assert contents(tmp_path) == contents(bundle)


def test_another_seed_gives_another_model(site, model):
    other = site.train(settings=replace(site.settings, seed=1))
    assert not np.array_equal(other.reader.language.totals, model.reader.language.totals)


def test_a_bundle_reads_back_whole(model, bundle, tmp_path):
    write_bundle(model, tmp_path)
    assert contents(tmp_path) == contents(bundle)


def test_a_bundle_holds_no_review_text(site, bundle):
    stored = b"".join(contents(bundle).values())
    assert not any(text[:30].encode() in stored for text in site.reviews.texts[:200])


def test_folding_in_leaves_the_files_alone(site, model, bundle):
    before = contents(bundle)
    model.put_user(0, fold_in_user(model, site.where(site.reviews.users == 1)))
    assert contents(bundle) == before


@pytest.mark.parametrize("damage", ["truncated", "altered", "missing", "manifest", "format"])
def test_a_damaged_bundle_is_refused(bundle, tmp_path, damage):
    folder = shutil.copytree(bundle, tmp_path / "copy")
    largest = max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)
    manifest = json.loads((folder / "manifest.json").read_text())
    if damage == "missing":
        largest.unlink()
    elif damage in ("truncated", "altered"):
        largest.write_bytes(largest.read_bytes()[:-1] + b"\x7f" * (damage == "altered"))
    elif damage == "manifest":
        manifest["model"]["scale"]["high"] = 10
    else:
        manifest["format"] += 1
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(BundleError):
        read_bundle(folder)


def test_folded_states_survive_packing(site, model):
    user = fold_in_user(model, site.where(site.reviews.users == 1))
    item = fold_in_item(model, 1, site.where(site.reviews.items == 1), site.catalogue[1])
    assert pack(unpack(User, pack(user))) == pack(user)
    assert pack(unpack(Item, pack(item))) == pack(item)
    np.testing.assert_array_equal(unpack(Item, pack(item)).offsets, item.offsets)
