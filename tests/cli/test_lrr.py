import gzip
import json
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli.lrr import files, lrr
from app.errors import JmarsError

OPINIONS = {"Rooms": ("dreary", "spacious"), "Service": ("rude", "helpful")}


def run(command):
    """Run in this process, to spare the start-up."""
    return CliRunner().invoke(lrr, command.split(), catch_exceptions=False)


def write_hotel(folder, number, random):
    """Write an invented hotel in one of the package's two forms."""
    liking = {aspect: random.random() for aspect in OPINIONS}
    reviews = []
    for _ in range(20):
        liked = {aspect: random.random() < liking[aspect] for aspect in OPINIONS}
        text = " ".join(f"Very {OPINIONS[aspect][liked[aspect]]} {aspect}." for aspect in OPINIONS)
        marks = {aspect: 1 + 4 * liked[aspect] for aspect in OPINIONS}
        reviews.append((text, {"Overall": sum(marks.values()) / 2, **marks}))
    if number % 2:
        listed = [{"Content": text, "Ratings": marks} for text, marks in reviews]
        content = {"Reviews": listed, "HotelInfo": {"HotelID": str(number)}}
        (folder / f"{number}.json").write_text(json.dumps(content))
    else:
        blocks = [{"Author": "guest", "Content": text, **marks} for text, marks in reviews]
        lines = ["".join(f"<{tag}>{value}\n" for tag, value in block.items()) for block in blocks]
        (folder / f"hotel_{number}.dat").write_text("\n".join(lines))


@pytest.fixture(scope="module")
def segmented(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("lrr"), Random(0)
    (folder / "reviews").mkdir()
    for number in range(100, 140):
        write_hotel(folder / "reviews", number, random)
    (folder / "seeds.dat").write_text("\ufeff<room>\troom\n<service>\tservice\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert (
            "800 reviews gave 40 vectors" in run("segment reviews --seeds seeds.dat --out .").output
        )
    return folder


@pytest.fixture
def folder(segmented, tmp_path, monkeypatch):
    for path in segmented.iterdir():
        (tmp_path / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("method", ["lrr", "manual", "svr-o", "svr-a"])
def test_reviews_become_aspect_ratings_that_follow_the_guests_marks(folder, method):
    run(f"fit vectors.dat --method {method} --model model.dat.gz --predictions fitted.dat")
    printed = run("predict model.dat.gz vectors.dat").stdout
    assert printed == (folder / "fitted.dat").read_text()
    table = np.array([line.split() for line in printed.splitlines()], float)
    assert table[:, 0].tolist() == list(range(100, 140))
    assert np.corrcoef(table[:, 2] - table[:, 3], table[:, 4] - table[:, 5])[0, 1] > 0.9


def test_new_single_reviews_are_counted_over_the_models_words(folder):
    shown = run("fit vectors.dat --model model.dat --vocabulary vocabulary.dat").stdout
    assert shown.index("spacious") < shown.index("dreary") < shown.index("rude")
    (folder / "new.csv").write_text("item,stars,text\nx,3,Helpful service. A dreary room.\n")
    known = "--seeds keywords.dat --rounds 0 --vocabulary vocabulary.dat"
    run(f"segment new.csv {known} --each-review --out new")
    name, *_, room, service, _, _ = run("predict model.dat new/vectors.dat").stdout.split()
    assert name == "1-x"
    assert float(room) < float(service)


def test_the_manuals_settings_reach_the_fit(folder):
    settings = "--link square --pi 0.75 --rounds 1 --lambda 1e6 --smoothing 0"
    assert run(f"fit vectors.dat --model first.dat {settings}").output.count("Round") == 1
    run("fit vectors.dat --start first.dat --model second.dat")
    first, second = (
        (folder / name).read_text().splitlines() for name in ("first.dat", "second.dat")
    )
    assert first[7] == second[7] == "square"
    assert first[8].split()[5:7] == ["0.75", "0.0"]
    assert np.abs(np.array(first[4].split()[1:], float)).max() < 0.01


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit vectors.dat --model vectors.dat", "exists already"),
        ("fit vectors.dat --model reviews --overwrite", "not a plain file"),
        ("fit vectors.dat --model a --predictions ./a", "a name of its own"),
        ("fit missing.dat", "no such file"),
        ("fit cut.gz", "damaged or incomplete"),
        ("fit large.gz", "larger than the limit"),
        ("fit vectors.dat --scale 1:2", "outside the scale 1:2"),
        ("fit unrated.dat", "no ratings to learn from"),
        ("predict vectors.dat vectors.dat", "as a model: line 1"),
        ("segment reviews --seeds films --out a", "no review holds any of the seed words"),
    ],
)
def test_a_mistake_gets_its_cause_and_writes_nothing(folder, monkeypatch, command, message):
    monkeypatch.setattr(files, "LARGEST_FILE", 10_000)
    (folder / "cut.gz").write_bytes(gzip.compress(b"a\t3\t3\n0:1\n")[:-9])
    (folder / "large.gz").write_bytes(gzip.compress(b"a\t3\t3\n0:1\n" * 2000))
    (folder / "unrated.dat").write_text("a\t-1\t-1\n0:1\n")
    before = sorted(folder.iterdir())
    with pytest.raises(JmarsError, match=message):
        run(command)
    assert sorted(folder.iterdir()) == before


def test_the_real_command_needs_no_store(folder, jmars):
    done = jmars("lrr", "fit", "vectors.dat")
    assert done.returncode == 0, done.stderr
    assert "contrast" in done.stderr
    assert not (folder / "data").exists()
