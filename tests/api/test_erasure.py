"""An erased user leaves nothing behind, and nothing brings them back."""

from app.store.tables import metadata
from tests.api.site import USER, serving

NAME, WORDS = "ada.lovelace@example.org", "The soundtrack was wonderful, said my aunt Zenobia."


def everything_stored(site):
    with site.database.read() as connection:
        return str([connection.execute(table.select()).all() for table in metadata.sorted_tables])


def upload(site):
    rows = f'item_id,rating,text\ndebut,5,"{WORDS}"\ndebut,{NAME},\n'
    return site.answer("POST", "admin/imports", content=rows, params={"user_id": NAME})["job_id"]


def test_erased_user_is_gone_from_every_table_and_answer(site):
    upload(site)
    site.work()
    assert site.quotes("debut")
    assert NAME in everything_stored(site)
    site.delete(f"users/{NAME}")

    assert site.quotes("debut") == []
    assert site.get(f"users/{NAME}/recommendations")["source"] == "unknown_user"
    site.problem(404, "GET", f"users/{NAME}/profile")
    stored = everything_stored(site)
    assert NAME not in stored
    assert "Zenobia" not in stored
    site.work()
    assert not any(aspect["mentions"] for aspect in site.get("items/debut/aspects")["aspects"])


def test_erased_words_are_gone_from_the_files_of_an_embedded_store(embedded):
    upload(embedded)
    embedded.work()
    embedded.delete(f"users/{NAME}")
    for file in embedded.database.settings.data_dir.glob("jmars.sqlite*"):
        assert NAME.encode() not in file.read_bytes()
        assert b"Zenobia" not in file.read_bytes()


def test_no_rollback_or_restart_brings_a_user_back(site, sample):
    site.delete(f"users/{USER}")
    site.post("admin/models/1/activate")
    with serving(site.database.settings) as restarted:
        for process in (site, restarted):
            assert process.predicted(USER, "film-002")["source"] == "unknown_user"
            assert USER not in str(process.all("admin/anomalies", "anomalies"))

    site.review(user_id=USER, item_id="film-002", rating=3)  # the id now means someone new
    site.work()
    assert site.get(f"users/{USER}/profile")["reviews"] == 1
    assert len(site.recommended()) == len(sample.items) - 1


def test_erasure_waits_for_an_upload_that_could_undo_it(site):
    job_id = upload(site)
    assert f"job {job_id}" in site.problem(409, "DELETE", f"users/{USER}")["detail"]
    site.post(f"admin/jobs/{job_id}/cancel")
    site.delete(f"users/{USER}")
    assert NAME not in everything_stored(site)
