"""Tells from the words of its header what a column holds."""

import re
from collections.abc import Iterable, Mapping, Sequence


def header_words(header: str) -> str:
    """In lower case and one space apart, however they were joined."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))).casefold()


def columns_by_header(
    names: Iterable[str], patterns: Mapping[str, Sequence[str]], settled: Mapping[str, str]
) -> dict[str, str]:
    """Roles choose in order, by their most telling pattern, and a column serves only one."""
    chosen, words = dict(settled), {name: header_words(name) for name in names}
    for role, telling in patterns.items():
        free = [name for name in words if name not in chosen.values()]
        chosen.setdefault(role, next((name for each in telling for name in free if re.search(each, words[name])), ""))
    return {role: name for role, name in chosen.items() if name}
