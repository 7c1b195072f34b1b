"""Requests drawn from a corpus, each about another user, item or text than the one before."""

from pathlib import Path
from random import Random
from typing import Any

import polars as pl
from wire import request, segment

SAMPLED_REVIEWS = 50_000


class Traffic:
    """Each method returns a new request."""

    def __init__(self, corpus: Path, seed: int = 0) -> None:
        reviews = pl.read_parquet(corpus / "train.parquet")
        signed = reviews.select("user_id", "item_id", "rating", "text").drop_nulls()
        self.random = Random(seed)
        self.reviews = signed.sample(min(len(signed), SAMPLED_REVIEWS), seed=seed).to_dicts()
        self.users = signed["user_id"].unique().sort().to_list()
        self.items = signed["item_id"].unique().sort().to_list()

    def user(self) -> str:
        """Any user, the busy no likelier than the quiet."""
        return str(self.random.choice(self.users))

    def item(self) -> str:
        """Any item, as likely as it is reviewed."""
        return str(self.random.choice(self.reviews)["item_id"])

    def review(self) -> dict[str, Any]:
        """Any review, without its author."""
        review = self.random.choice(self.reviews)
        return {name: review[name] for name in ("item_id", "rating", "text")}

    def words(self, count: int) -> str:
        """A text of so many words."""
        words: list[str] = []
        while len(words) < count:
            words += self.review()["text"].split()
        return " ".join(words[:count])

    def top_ten(self) -> bytes:
        return request("GET", f"/v1/users/{segment(self.user())}/recommendations?limit=10")

    def explanation(self) -> bytes:
        item, user = segment(self.item()), segment(self.user())
        return request("GET", f"/v1/items/{item}/explanation?user_id={user}")

    def visitor(self) -> bytes:
        return request(
            "POST", "/v1/recommendations", {"reviews": [self.review() for _ in range(3)]}
        )

    def analysis(self) -> bytes:
        return request("POST", "/v1/analysis", {"text": self.words(150)})

    def similar(self) -> bytes:
        return request("GET", f"/v1/items/{segment(self.item())}/similar")

    def predictions(self) -> bytes:
        pairs = [{"user_id": self.user(), "item_id": self.item()} for _ in range(1000)]
        return request("POST", "/v1/predictions", {"pairs": pairs})

    def new_review(self, review_id: str | None = None) -> bytes:
        review = self.review() | {"user_id": self.user(), "review_id": review_id}
        return request("POST", "/v1/reviews", {"reviews": [review]})
