"""Tells a report in a language that the reader does not know.

General detectors fail on a few lines of medical terms, so this counts words that give a language away.
"""

import re

OPENING = 500
"""So many characters of a report are looked at."""

_WORD = re.compile(r"[^\W\d_]{2,}")
_KNOWN = """the and with of is are was not from this breast left right biopsy tumour estrogen oestrogen receptors cells
    invasive specimen diagnosis tissue node nodes report history staining
    und mit nicht ist der die das kein keine für von links rechts östrogenrezeptor progesteronrezeptor karzinom befund
    са се от няма гърда жлеза карцином рецептори позитивен негативен позитивна негативна положителен отрицателен"""
_FOREIGN = """avec sans pour sont les une sein positif positifs negatif recepteurs carcinome canalaire
    positivo positivos positiva positivas negativo negativos negativa negativas receptores estrogeno estrogenos
    progesterona con para los las del mama celulas com sem nao positivi negativi recettori recettore estrogeni della
    mammella positief negatief oestrogeenreceptor oestrogeen borst het een geen niet
    och inte ikke østrogen dodatni dodatnie dodatnia ujemny ujemne ujemna receptory pozitif pozitiv negativan
    pozitivan positiivinen negatiivinen карцинома эстрогена прогестерона положительная отрицательная молочной
    положительна отрицательна опухоли"""
KNOWN, FOREIGN = frozenset(_KNOWN.split()), frozenset(_FOREIGN.split())
_FOREIGN_LETTER = re.compile("[^a-zäöüßа-щъьюяѝαβµμ]")


def is_foreign(report: str) -> bool:
    """Whether more words speak against English, German and Bulgarian than for them."""
    opening = report[:OPENING]
    words = set(_WORD.findall(opening.lower()))
    foreign = words & FOREIGN
    if not opening.isascii():
        # A capitalised word may be a person's name.
        common = (word.lower() for word in _WORD.findall(opening) if not word.istitle())
        foreign |= set(filter(_FOREIGN_LETTER.search, common))
    return len(foreign) > len(words & KNOWN)
