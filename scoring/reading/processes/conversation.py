"""A script's side of `apart`: it gets a request as its argument and a file as its input, and prints lines of JSON."""

import json
import sys
from contextlib import suppress
from typing import Any


def accept_request() -> dict[str, Any]:
    """Read the request, and put its caps on this process's memory and time."""
    request = json.loads(sys.argv[1])
    if sys.platform != "win32":
        import resource

        caps = {resource.RLIMIT_AS: request["memory"], resource.RLIMIT_CPU: request["seconds"], resource.RLIMIT_CORE: 0}
        for kind, cap in caps.items():
            # It fails where a lower cap is in force already.
            with suppress(ValueError):
                resource.setrlimit(kind, (cap, cap))
    return request


def say(**message: Any) -> None:
    print(json.dumps(message), flush=True)
