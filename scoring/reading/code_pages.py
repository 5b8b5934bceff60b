"""Tells which of Windows' code pages a text is in, from its words with other letters than a to z."""

import re
from itertools import islice

import chardet

from scoring.messages import Message, translatable
from scoring.reading.options import Ambiguous

WESTERN = "Windows-1252"
_CHOICES = {
    WESTERN: translatable("Western European (Windows-1252): %(letters)s"),
    "Windows-1250": translatable("Central European (Windows-1250): %(letters)s"),
    "Windows-1251": translatable("Cyrillic (Windows-1251): %(letters)s"),
}

# Chosen on samples of 1 to 40 words in 22 languages. For Italian, chardet often favours Windows-1250 a little.
_LEAD_TO_ASK, _LEAST_CONFIDENCE_TO_ASK = 1.8, 0.02
_LEAD_TO_TAKE, _LEAST_CONFIDENCE_TO_TAKE = 2.5, 0.05

_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_LONG_WORD = re.compile(rb"[^ ]{3}")
_WORDS_WEIGHED = 2_000
_LETTERS_SHOWN = 8


def code_page_of(text: bytes) -> str:
    """Windows-1252, unless another code page fits the words much better. A narrow lead is a question."""
    # Each word once: codes, and a value that fills a column, would drown the others.
    words = (word for word in dict.fromkeys(_WORD.findall(text)) if not word.isascii())
    sample = b" ".join(islice(words, _WORDS_WEIGHED))
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_CHOICES, empty_input_encoding=WESTERN
    )
    confidence = {str(guess["encoding"]).capitalize(): guess["confidence"] for guess in guesses}
    best = max(_CHOICES, key=lambda name: confidence.get(name, 0))
    leading, western = confidence.get(best, 0), confidence.get(WESTERN, 0)
    if sample.decode(best, "replace") == sample.decode(WESTERN, "replace"):
        return WESTERN
    # Single letters, such as ß and ä, can pass for Cyrillic words.
    has_words = bool(_LONG_WORD.search(sample))
    if has_words and leading >= max(_LEAD_TO_TAKE * western, _LEAST_CONFIDENCE_TO_TAKE):
        return best
    if leading < max(_LEAD_TO_ASK * western, _LEAST_CONFIDENCE_TO_ASK):
        return WESTERN
    # Single letters are shown, since a word may be a patient's name.
    letters = bytes(byte for byte in dict.fromkeys(sample) if byte > 0x7F)[:_LETTERS_SHOWN]
    raise Ambiguous(
        "The file has too few words to tell its encoding by. Name the encoding, or save the file as UTF-8.",
        option="encoding",
        choices={
            name.lower(): Message(label, letters=" ".join(letters.decode(name, "replace")))
            for name, label in _CHOICES.items()
        },
    )
