"""Makes look-alike letters equal, in texts and in the regular expressions that search them."""

import re

_CYRILLIC, _LATIN = "авекмнорстух", "abekmhopctyx"
_FOLDED = str.maketrans(_CYRILLIC + "іјѕ–—−‐‑\u00a0", _LATIN + "ijs----- ")
_UNFOLDED = str.maketrans(_LATIN, _CYRILLIC)
_HAS_CYRILLIC = re.compile("[а-я]")


def folded(text: str) -> str:
    """The text in lower case, with Latin for each Cyrillic letter whose capital looks the same. Positions stay."""
    return text.lower() if text.isascii() else text.replace("İ", "i").lower().translate(_FOLDED)


def unfolded(word: str) -> str:
    """A folded Cyrillic word as it is usually spelt."""
    return word.translate(_UNFOLDED) if _HAS_CYRILLIC.search(word) else word


def regex(source: str) -> re.Pattern[str]:
    """Compile for folded text. White space is only layout, and `~` is a gap: scans turn line ends into full stops."""
    return re.compile(source.translate(_FOLDED).replace("~", r"[\s.]{0,6}").replace("$", r"\Z"), re.VERBOSE)


def misspelt(word: str) -> str:
    """A regular expression for the word with one letter after its first lost, misread, doubled or transposed."""

    def rest(letters: str) -> str:
        if not letters:
            return ""
        swapped = f"|{letters[1]}{letters[0]}{letters[2:]}" if len(letters) > 1 else ""
        return rf"(?:{letters[0]}{rest(letters[1:])}|\w{{0,2}}{letters[1:]}{swapped})"

    return word[0] + rest(word[1:])
