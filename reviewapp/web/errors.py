from scoring.messages import InputError


class StateError(InputError):
    """The request is well formed, but the state of things does not allow it now."""


class DeletedError(InputError):
    """What the request is about was there, and has been deleted."""


class TooLargeError(InputError):
    """The request's body is past its limit."""


def status_of(error: InputError) -> int:
    if isinstance(error, TooLargeError):
        return 413
    if isinstance(error, DeletedError):
        return 404
    return 409 if isinstance(error, StateError) else 400
