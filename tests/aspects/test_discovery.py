from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.sample.catalogue import generate
from models_core.aspects.discovery import discover_seeds
from models_core.aspects.seeds import OTHER, Seed
from models_core.text.corpus import read_corpus

# Subjects, then words of complaint and of praise.
HEADPHONES = [
    ("battery life|battery life|charge", "short|weak|unreliable", "long|endless|dependable"),
    ("bass|treble", "muddy|tinny|harsh", "rich|crisp|punchy"),
    ("headband|cushion", "tight|painful|itchy", "soft|comfortable|gentle"),
    ("microphone|mic", "noisy|faint|inaudible", "intelligible|sensitive|audible"),
]
ENGLISH = "The {} is {} and {}."
GERMAN = [
    ("Akku|Akku|Batterie", "schwach|kurzlebig|leer", "ausdauernd|langlebig|stark"),
    ("Klang|Klang|Ton", "dumpf|blechern|flach", "klar|satt|brillant"),
    ("Preis", "überzogen|unverschämt|teuer", "fair|günstig|niedrig"),
]
RUSSIAN = [
    ("батарея", "слабая|плохая|дохлая", "ёмкая|мощная|долгая"),
    ("звук", "глухой|плоский|грязный", "чистый|сочный|глубокий"),
    ("цена", "завышенная|высокая|дикая", "низкая|честная|доступная"),
]


def write_reviews(aspects, *forms, asides=("",), count=600):
    """Each review judges two aspects, and may add an aside that depends on its item."""
    random, reviews = Random(0), []
    for _ in range(count):
        item, stars, sentences = random.randrange(24), 1, []
        for subjects, *opinions in random.sample(aspects, 2):
            liked = random.random() < 0.5
            stars += 2 * liked
            words = random.sample(opinions[liked].split("|"), 2)
            subject = random.choice(subjects.split("|"))
            sentences.append(random.choice(forms).format(subject, *words))
        reviews.append((" ".join([*sentences, asides[item % len(asides)]]), item, stars))
    return reviews


def discover(reviews, previous=(), seed=0):
    vocabulary, corpus = read_corpus([text for text, _, _ in reviews])
    items = np.array([item for _, item, _ in reviews], np.int32)
    ratings = np.array([stars for _, _, stars in reviews], np.float32)
    return discover_seeds(vocabulary, corpus, items, ratings, previous, seed)


def homes(seeds, *words):
    return [next((seed.id for seed in seeds if word in seed.words), None) for word in words]


def test_finds_and_names_the_aspects_of_a_domain_with_no_starter_set():
    seeds = discover(write_reviews(HEADPHONES, ENGLISH))
    assert len(seeds) == 4
    assert homes(seeds, "battery", "charge") == ["battery-life"] * 2
    for pair in (("bass", "treble"), ("headband", "cushion"), ("microphone", "mic")):
        first, second = homes(seeds, *pair)
        assert first == second
        assert first in pair
    assert all(5 <= len(seed.words) <= 15 for seed in seeds)


def test_the_item_itself_and_what_only_some_items_have_are_not_aspects():
    parts = ("dragon", "pirate", "robot", "tiger", "castle", "rocket")
    asides = [f"This headset is great. The {part} is lovely." for part in parts]
    seeds = discover(write_reviews(HEADPHONES, ENGLISH, asides=asides))
    assert len(seeds) == 4
    assert set(homes(seeds, "headset", *parts)) == {None}


def test_reviews_without_articles_or_verbs_give_aspects():
    seeds = discover(write_reviews(HEADPHONES, "{1} {0}, {2} {0}."))
    assert len(set(homes(seeds, "battery", "bass", "cushion", "microphone")) - {None}) == 4


def test_a_starter_set_lends_only_the_aspects_that_reviews_bear_out():
    reviews = [(r.text, int(r.item_id[-3:]), r.rating) for r in generate(800).reviews]
    planted = {"acting", "story", "visuals", "music", "humour", "pacing"}
    assert {seed.id for seed in discover(reviews)} == planted


@pytest.mark.parametrize(
    ("aspects", "forms", "names"),
    [
        (GERMAN, ["Der {} ist {} und {}.", "Der {} war sehr {}."], {"akku", "klang", "preis"}),
        (RUSSIAN, ["{} {} и {}.", "{1} {0}."], {"батарея", "звук", "цена"}),
    ],
)
def test_finds_aspects_in_other_languages(aspects, forms, names):
    assert {seed.name for seed in discover(write_reviews(aspects, *forms))} == names


def test_aspects_keep_their_id_name_and_words_while_new_ones_join():
    before = discover(write_reviews(HEADPHONES[:3], ENGLISH))
    before[0] = before[0]._replace(id="first", name="Renamed")
    after = discover(write_reviews(HEADPHONES, ENGLISH), previous=before, seed=1)
    assert after[:3] == before
    assert homes(after, "microphone") == [after[3].id]
    assert len(after) == 4


def test_an_aspect_that_nobody_mentions_any_more_is_dropped():
    gone = Seed("breakfast", "breakfast", ("breakfast", "toast"))
    reviews = write_reviews(HEADPHONES, ENGLISH)
    assert discover(reviews, previous=[gone]) == discover(reviews)


@pytest.mark.parametrize("texts", [[], [""], ["", "!!", "the"]])
def test_no_text_gives_no_aspects(texts):
    assert discover([(text, 0, 3) for text in texts]) == []


WORDS = "the this is was not great awful room staff price other akku gut 房 间 好 , ."
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=30).map(" ".join)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(TEXTS, st.integers(0, 3), st.integers(1, 5)), max_size=8),
    st.sampled_from([1, 30]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_reviews_give_distinct_aspects_that_last(reviews, copies):
    seeds = discover(reviews * copies)
    ids, words = [seed.id for seed in seeds], [word for seed in seeds for word in seed.words]
    assert len({OTHER, *ids}) == len(ids) + 1 <= 9
    assert len(set(words)) == len(words)
    assert all(seed.name and seed.words for seed in seeds)
    assert discover(reviews * copies) == seeds
    assert [seed.id for seed in discover(reviews * copies, seeds)][: len(ids)] == ids
