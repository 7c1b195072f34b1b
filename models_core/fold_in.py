"""Fits one user or item to their reviews, and leaves the rest of the model as it is.

Each function takes all the current reviews and starts afresh, so folding in twice changes nothing.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from models_core.arrays import Float32Array, Int32Array, UInt8Array
from models_core.aspects.digest import digest, find_keywords
from models_core.aspects.passages import ABOUT, Passages
from models_core.aspects.quotes import find_quotes
from models_core.aspects.standing import Reviewed, mark_columns
from models_core.jmars.chain import tally
from models_core.jmars.traits import label_matrix
from models_core.lanes import padded
from models_core.model import Item, Model, User
from models_core.observations import Observations, observe
from models_core.prediction import interests, merits_of
from models_core.predictor import Opinions
from models_core.reviews import UNKNOWN, Listing, Reviews

_MOST_CHARACTERS = 4_000_000  # of the newest reviews are read; older ones count by their stars
_ASKED_SHARE = 0.8  # of a visitor's weight goes to what they ask for


def fold_in_user(model: Model, reviews: Reviews) -> User:
    """Fit a user to all their reviews."""
    return visitor(model, reviews)


def visitor(
    model: Model,
    reviews: Reviews,
    *,
    aspect_weights: Mapping[int, float] | None = None,
    query: str = "",
    base: User | None = None,
) -> User:
    """Describe someone by any mix of reviews, shown aspects' weights, a query and a known user."""
    predictor, words = model.predictor, len(model.vocabulary)
    seen = observe(replace(reviews, users=np.zeros_like(reviews.users)), model.standard)
    passages, _ = _read(model, reviews)
    opinions = _opinions(model, passages, seen, predictor.item_rows(reviews.items))
    row = predictor.fit_user(opinions, base.row if base else None)

    asked = np.array([(aspect_weights or {}).get(at, 0.0) for at in range(len(model.aspects))])
    asked = asked[model.shown_as] / np.bincount(model.shown_as)[model.shown_as]
    asked /= asked.max() or 1
    if query:
        question = model.reader.read([query])
        named = question.memberships.max(axis=0, initial=0) >= ABOUT
        asked += named & (model.named_as >= 0)
    if asked.any():
        usual = interests(predictor.rater.parameters, row.aspects)
        wanted = _ASKED_SHARE * asked / asked.sum() + (1 - _ASKED_SHARE) * usual
        row.aspects[: len(usual)] += np.log(wanted / usual)

    kept = np.flatnonzero(seen.fitted)
    history = model.ranker.read_user(
        reviews.items[kept],
        reviews.ratings[kept],
        passages.corpus.bags(words)[kept],
        base.history if base else None,
    )
    if query:
        history = history._replace(query=model.ranker.read_query(query, model.vocabulary))
    return User(row, history, asked=bool(asked.any()))


def fold_in_item(model: Model, number: int, reviews: Reviews, listing: Listing) -> Item:
    """Fit an item to its listing and all its reviews, of which there may be none.

    It stands in row 1 of small tables of its own, below the average item.
    """
    predictor, reader = model.predictor, model.reader
    seen = observe(replace(reviews, items=np.zeros_like(reviews.items)), model.standard)
    passages, share_read = _read(model, reviews)
    outcomes = reader.draw(passages, seen.items)
    marks = mark_columns(reviews.marks, [a.id for a in model.learned_aspects], len(reviews))
    reviewed = Reviewed(passages, seen.ratings, seen.by_item(2), marks)

    bags = passages.corpus.bags(len(model.vocabulary))
    texts = predictor.describer.texts(model.ranker.space.profiles.project(reviewed.by_item @ bags))
    leads, offsets = _standing(model, reviewed, texts)
    company = predictor.company[predictor.item_rows(np.array([UNKNOWN, number], np.int32))]
    traits = predictor.describer.items(reviewed, texts, company, label_matrix([Listing(), listing]))
    opinions = _opinions(model, passages, seen, predictor.user_rows(reviews.users), outcomes)
    row, parameters = predictor.fit_item(opinions, traits, offsets)

    specific = outcomes == reader.language.layout.item
    keywords = find_keywords(passages.corpus, seen.items, specific, reader.language, rows=2)
    quotes = find_quotes(passages, reviews, seen)
    digests = digest(reviewed, leads, keywords, quotes)
    digests.mentions[:] = np.rint(digests.mentions / share_read)
    kept, merits = np.flatnonzero(seen.fitted), merits_of(parameters, model.settings)
    ranking = model.ranker.read_item(
        number, reviews.users[kept], bags[kept], listing, merits, model.vocabulary
    )
    return Item(row, offsets[1], texts[1], digests, ranking)


def _standing(
    model: Model, reviewed: Reviewed, texts: Float32Array
) -> tuple[Float32Array, Float32Array]:
    """Return the leads, and the offsets padded to whole vectors."""
    calibration, used = model.reader.calibration, model.settings.uses("offsets")
    leads = calibration.item_leads(reviewed, texts)
    offsets = np.zeros((len(leads), padded(leads.shape[1])), np.float32)
    offsets[:, : leads.shape[1]] = calibration.item_offsets(reviewed, leads) * used
    return leads * used, offsets


def _read(model: Model, reviews: Reviews) -> tuple[Passages, float]:
    """Read the newest texts, and say what share of the reviews they are."""
    lengths = np.fromiter(map(len, reviews.texts), np.int64, len(reviews))
    unread = int(np.sum(np.cumsum(lengths[::-1]) - lengths[::-1] > _MOST_CHARACTERS))
    passages = model.reader.read([""] * unread + list(reviews.texts[unread:]))
    return passages, 1 - unread / max(len(reviews), 1)


def _opinions(
    model: Model,
    passages: Passages,
    seen: Observations,
    others: Int32Array,
    outcomes: UInt8Array | None = None,
) -> Opinions:
    if model.settings.preset == "paper":
        outcomes = model.reader.draw(passages, seen.items) if outcomes is None else outcomes
        tallies = tally(outcomes, passages.corpus.token_starts, model.reader.language.layout)
    else:
        tallies = passages.tallies()
    counted: Float32Array = seen.fitted.astype(np.float32)
    return Opinions(others, seen.ratings, counted, tallies)
