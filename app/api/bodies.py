"""Reading request bodies within their limits."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request
from pydantic_core import from_json

from app.errors import InvalidError, JmarsError, TooLargeError


class UnsupportedMediaError(JmarsError):
    """The body is of another media type."""

    status = 415
    problem = "unsupported-media-type"


def parsed_json(request: Request, body: bytes) -> Any:
    """Read strict JSON: no NaN, no lone surrogate, and no nesting past the parser's 200."""
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type not in ("application/json", ""):
        raise UnsupportedMediaError("Send the body with `Content-Type: application/json`.")
    try:
        return from_json(body, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise InvalidError(f"The body is not valid JSON: {error}.") from None


async def limited_stream(request: Request, most_bytes: int) -> AsyncIterator[bytes]:
    """Yield a body's chunks, refusing it as soon as it is known to be too large."""
    too_large = TooLargeError(f"The body is larger than the limit of {most_bytes:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most_bytes:
            raise too_large
        yield chunk
