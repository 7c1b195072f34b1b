import numpy as np
import pytest

from app.sample.catalogue import generate


@pytest.fixture(scope="module")
def sample():
    return generate()


@pytest.mark.parametrize("size", [0, 1, 5, 300])
def test_it_has_the_number_of_reviews_asked_for(size):
    assert len(generate(size).reviews) == size


def test_the_seed_alone_decides_the_sample():
    assert generate(200, seed=1) == generate(200, seed=1) != generate(200, seed=2)


def test_reviews_are_varied_finished_sentences(sample):
    texts = [review.text for review in sample.reviews]
    assert len(set(texts)) == len(texts)
    assert all(text[0].isupper() and text.endswith(".") for text in texts)
    assert not any(flaw in text for text in texts for flaw in ("{", "\n", "  "))
    assert {review.rating for review in sample.reviews} == {1, 2, 3, 4, 5}


def test_a_creature_is_mentioned_only_in_reviews_of_its_film(sample):
    for film in sample.films[:10]:
        creature = f" {film.words['creature']}"
        assert {r.item_id for r in sample.reviews if creature in r.text} == {film.item_id}


def test_stars_follow_the_planted_tastes_and_merits(sample):
    films = {film.item_id: film for film in sample.films}
    viewers = {viewer.user_id: viewer for viewer in sample.viewers}
    planted = [
        sum(
            share * films[review.item_id].merits[aspect]
            for aspect, share in viewers[review.user_id].interests.items()
        )
        for review in sample.reviews
    ]
    assert np.corrcoef(planted, [review.rating for review in sample.reviews])[0, 1] > 0.65


def test_words_follow_the_planted_merits(sample):
    merit = {film.item_id: film.merits["visuals"] for film in sample.films}

    def mean_merit(word):
        return np.mean([merit[r.item_id] for r in sample.reviews if word in r.text])

    assert mean_merit("gorgeous") > mean_merit("handsome") > mean_merit("drab")
    assert mean_merit("drab") > mean_merit("hideous")
