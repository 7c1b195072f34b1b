"""Errors that a user can act on. The CLI prints the message; the API sends a problem document."""


class JmarsError(Exception):
    """Carries one sentence that names the cause, and never a secret."""

    status = 500
    problem = "internal"


def with_notes(error: Exception) -> str:
    """Return a message and its notes, which are for operators and never for a client."""
    return " ".join([str(error), *getattr(error, "__notes__", ())])


class InvalidError(JmarsError):
    """The input, or a setting, is wrong."""

    status = 422
    problem = "invalid"


class TooLargeError(JmarsError):
    """The input is past a stated limit."""

    status = 413
    problem = "too-large"


class NotFoundError(JmarsError):
    """There is no such thing."""

    status = 404
    problem = "not-found"


class ConflictError(JmarsError):
    """The request does not fit the present state."""

    status = 409
    problem = "conflict"


class UnavailableError(JmarsError):
    """The same request may succeed later."""

    status = 503
    problem = "unavailable"


class NoModelError(UnavailableError):
    """No model has been trained yet."""

    problem = "no-model"
