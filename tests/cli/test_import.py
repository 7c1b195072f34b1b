import json

import pytest


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text("SKU,Note,Author,\x1b[2Jlink\n007,4,u1,x\n008,50,u2,x\n008,5,Gast,x\n")
    return path


def test_a_dry_run_prints_the_mapping_and_the_rejected_rows(jmars, shop, tmp_path):
    flags = ["--map", "rating=2", "--anonymous", "Gast", "--rejected", tmp_path / "bad.csv"]
    done = jmars("import", shop, *flags, "--dry-run")
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        "shop.csv: 3 rows",
        "  item_id        <- SKU",
        "  rating         <- Note",
        "  user_id        <- Author",
        "  not stored: ?[2Jlink",
        "  note: 1 with a placeholder for an author are anonymous",
        "  rejected line 3: the rating 50 is outside the scale of 1 to 5",
        "Scale: 1 to 5",
        "Reviews: 2 created, 0 updated, 0 unchanged, 1 rejected",
        "This was a dry run: nothing was stored.",
    ]
    assert "line 3" in (tmp_path / "bad.csv").read_text()


def test_import_export_and_import_again(jmars, shop, tmp_path):
    first = json.loads(jmars("import", shop, "--map", "rating=Note", "--json").stdout)
    assert jmars("export", tmp_path / "out", "--format", "csv").returncode == 0
    again = json.loads(jmars("import", tmp_path / "out", "--json").stdout)
    names = ["created", "updated", "unchanged", "rejected"]
    assert [[each[name] for name in names] for each in (first, again)] == [
        [2, 0, 0, 1],
        [0, 0, 2, 0],
    ]


def test_a_file_that_cannot_be_read_gets_one_sentence_and_a_failing_exit(jmars, tmp_path):
    done = jmars("import", missing := tmp_path / "missing.csv")
    assert done.returncode == 1
    assert done.stderr == f"Error: Cannot read {missing}: no such file or directory.\n"


def test_an_import_that_stores_nothing_fails(jmars, shop):
    done = jmars("import", shop, "--map", "rating=Author")
    assert (done.returncode, done.stderr) == (1, "Error: Every row was rejected.\n")
