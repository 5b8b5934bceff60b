"""The phrases of one language. In a phrase, `[a|b]` is a choice, and `{name}` is filled in."""

from collections.abc import Mapping
from typing import NamedTuple

Phrases = list[str]


class Language(NamedTuple):
    """`{m}` is a marker's name, `{v}` the status as a word, `{share}` 10 to 100, `{few}` 1 to 9, `{ish}` a method."""

    names: Mapping[str, Phrases]
    words: Mapping[str, Phrases]
    both: str
    """Joins two names."""
    any_marker: Phrases
    """With `{v}`, so for any status."""
    receptor: Mapping[str, Phrases]
    her2: Mapping[str, Phrases]
    ish: Mapping[str, Phrases]
    no_result: Phrases
    boilerplate: Phrases
    filler: Phrases
    idle_words: Phrases
    """Words that state no result."""


def lines(text: str) -> Phrases:
    return [line.strip() for line in text.strip().splitlines()]


def words(text: str) -> Phrases:
    return text.split()


PROSE = ["[{prose} |{prose}. |{prose}: |]{m}[ | | |. |: |-| (]{prose}[|. {prose}|: {prose}]", "{prose} {m}"]
AROUND = ["{prose}[ |: |. |, ]@", "@[ |, | (|. ]{prose}"]
"""Put a result, `@`, among other words."""

SYMBOLS = {
    "receptor": {
        "positive": lines("""
            {m}[| ][+|+|(+)|/+/|++|+++|(3+)|-/+/]
            {m}[: | |. | - |-|=| (]{share}%
            {m}[: | ][>|> |~]{share}%
            {m}[: | ][{few}%|{share}-100%]
            {m}[: | |. ]{share}%[,|.| /] {v}
            {m}[: | ]{v} [({share}%)|({few}%)|(3+, {share}%)|(>1%)|{share}%]
            {m}[: | ]Allred [6|7|8]/8
        """),
        "negative": lines("""
            {m}[| ][-|-|(-)|/-/|-/-/]
            {m}[: | |. | - |=| (][0%|0 %|<1%|0%|0]
            {m}[: | |. ]0%[,|.| /] {v}
            {m}[: | ]{v} [(0%)|(<1%)|0%]
            {m}[: | ]Allred 0/8
        """),
    },
    "her2": {
        "positive": lines("""
            {m}[: | |. | (|-|/]3+
            {m}[| ][+|(+)|+++|/+++/]
            {m}[: | | - ]{v}[ (3+)|, 3+| (score 3+)| 3+]
            {m}[: | ][score|score =|Score:] [3+|3][|, {v}]
        """),
        "negative": lines("""
            {m}[: | |. | (|/][0|1+|1+|0-1+]
            {m}[| ][-|(-)|/-/]
            {m}[: | | - ]{v}[ (1+)|, 0| (score 0)| (score 1+)| (0)| 1+]
            {m}[: | ][score|score =|Score:] [0|1+|1][|, {v}]
        """),
        "equivocal": lines("""
            {m}[: | |. | (|-|/][2+|2+|++]
            {m}[: | | - ]{v}[ (2+)|, 2+| (score 2+)]
            {m}[: | ][score|score =|Score:] [2+|2][|, {v}]
        """),
    },
}
"""What laboratories write in any language."""
