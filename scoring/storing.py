"""A fitted model on its way between the workers of one job: safetensors, with one array of JSON that outlines the rest.

It mirrors the code's own classes, so it is no stored format: only code with the same `code_digest` may load it. Loading
makes plain containers and instances of this package's classes, and nothing else.
"""

import hashlib
import json
from datetime import date
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from safetensors import numpy as safetensors
from scipy.sparse import csr_array

Arrays = dict[str, np.ndarray]

_OUTLINE = "outline"
_CONTAINERS: dict[str, type] = {"list": list, "tuple": tuple, "dict": dict, "frozenset": frozenset}


@cache
def code_digest() -> str:
    """A digest of this package's source, which changes with any upgrade."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]


def dump_fitted(fitted: object) -> bytes:
    arrays: Arrays = {}
    outline = json.dumps(_encoded(fitted, arrays))
    return safetensors.save(arrays | {_OUTLINE: np.frombuffer(outline.encode(), np.uint8)})


def load_fitted(stored: bytes) -> Any:
    arrays = safetensors.load(stored)
    return _decoded(json.loads(arrays[_OUTLINE].tobytes()), arrays)


def _encoded(value: Any, arrays: Arrays) -> Any:
    """JSON's own values stay as they are. Any other becomes a pair of its type and its content."""
    if isinstance(value, np.ndarray | np.generic):
        name = str(len(arrays))
        arrays[name] = np.array(value, order="C")
        return ["array" if isinstance(value, np.ndarray) else "scalar", name]
    if isinstance(value, csr_array):
        return ["sparse", _encoded(((value.data, value.indices, value.indptr), value.shape), arrays)]
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is date:
        return ["date", value.isoformat()]
    if type(value) in (*_CONTAINERS.values(), slice):
        parts = (value.start, value.stop, value.step) if isinstance(value, slice) else value
        parts = value.items() if isinstance(value, dict) else parts
        return [type(value).__name__, [_encoded(part, arrays) for part in parts]]
    kind = f"{type(value).__module__}:{type(value).__qualname__}"
    return [kind, {name: _encoded(getattr(value, name), arrays) for name in _state(value, _class_named(kind))}]


def _decoded(stored: Any, arrays: Arrays) -> Any:
    if not isinstance(stored, list):
        return stored
    kind, content = stored
    if kind in ("array", "scalar"):
        return arrays[content] if kind == "array" else arrays[content][()]
    if kind == "date":
        return date.fromisoformat(content)
    if kind == "sparse":
        return csr_array(*_decoded(content, arrays))
    if isinstance(content, list):
        parts = [_decoded(part, arrays) for part in content]
        return slice(*parts) if kind == "slice" else _CONTAINERS[kind](parts)
    return _instance(_class_named(kind), {name: _decoded(part, arrays) for name, part in content.items()})


def _state(value: Any, cls: type) -> list[str]:
    """The names of its attributes, without those that it can compute again."""
    declared = getattr(cls, "__struct_fields__", ()) or getattr(cls, "_fields", ()) or getattr(cls, "__slots__", ())
    return [name for name in declared or vars(value) if not isinstance(getattr(cls, name, None), cached_property)]


def _instance(cls: type, state: dict[str, Any]) -> Any:
    if issubclass(cls, Struct | tuple):
        return cls(**state)
    instance: Any = object.__new__(cls)
    for name, value in state.items():
        object.__setattr__(instance, name, value)
    return instance


def _class_named(kind: str) -> type:
    module, _, name = kind.partition(":")
    found = getattr(import_module(module), name, None) if module.startswith("scoring.") else None
    if not isinstance(found, type) or found.__module__ != module:
        raise TypeError(f"A stored model cannot hold {kind}.")
    return found
