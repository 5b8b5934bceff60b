"""Which way a word leans: +1, −1 or 0. Embeddings put opposites side by side, and this tells them apart."""

from scoring.reports import vocabulary
from scoring.reports.spelling import regex

_POSITIVE = regex(rf"""{vocabulary.POSITIVE}|\++|plus|yes|good|high|rich|abundant|affirmative|confirmed|favou?rable
    |present|detected|amplified|ja|gut|hoch|reichlich|vorhanden|nachweisbar|amplifiziert
    |плюс|да|доб[ъ]?р\w*|висок\w*|богат\w*|обил\w+|потвърден\w*|наличн\w+|наличен|амплифициран\w*""")
_NEGATIVE = regex(rf"""{vocabulary.NEGATIVE}|{vocabulary.NEGATION}|minus|nil|none|zero|bad|poor|void|lost|missing
    |nein|null|schlecht|fehlt|минус|не|нул\w+|лош\w*|беден|отсъств\w+""")


def polarity(word: str) -> int:
    return 1 if _POSITIVE.fullmatch(word) else -1 if _NEGATIVE.fullmatch(word) else 0
