"""HTML in reviews, removed in a way that keeps every offset pointing into the original text."""

import html
import re

FILLER = "\u00ad"
"""Pads what was removed. A soft hyphen neither shows nor ends a word."""

_MARKUP = re.compile(
    r"</?(?P<tag>[a-zA-Z][a-zA-Z0-9]*)(?:[\s/][^<>]*)?>|&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,31});"
)
_CONJUNCTION = re.compile(r"^(?:and|but|yet|however|though|although|while|whereas),? (?=\w)")
_BLOCK_TAGS = frozenset({"br", "p", "div", "li", "tr", "td", "hr", "blockquote", "h1", "h2", "h3"})


def blank_markup(text: str) -> str:
    """Return a text of the same length, with entities decoded and tags blanked."""
    return _MARKUP.sub(_blank, text) if "<" in text or "&" in text else text


def plain_text(span: str) -> str:
    """Return a stretch of a review as a reader would see it, on one line."""
    return " ".join(blank_markup(span).replace(FILLER, "").split())


def quotable(span: str) -> str:
    """Return a clause as plain text, without the conjunction that tied it to the one before."""
    return _CONJUNCTION.sub("", plain_text(span))


def _blank(markup: re.Match[str]) -> str:
    if tag := markup["tag"]:
        shown = "\n" if tag.lower() in _BLOCK_TAGS else ""
    else:
        shown = html.unescape(markup[0])
    return shown.ljust(len(markup[0]), FILLER)
