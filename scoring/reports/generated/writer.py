"""Writes one report, and keeps what each of its passages says."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from scoring.reports.generated.language import AROUND, PROSE, SYMBOLS, Language, Phrases
from scoring.reports.statuses import EQUIVOCAL, ER, HER2, MARKERS, NEGATIVE, NOT_STATED, POSITIVE, PR

_CHOICE, _PLACE = re.compile(r"\[([^][]*)\]"), re.compile(r"\{(\w+)\}")
_MISREAD = {"e": "c", "o": "0", "i": "l", "l": "1", "t": "f", "n": "rn", "r": "", "s": "5", "и": "н", "г": "т"}
_LOOK_ALIKES = dict(zip("EPHaeopc", "ЕРНаеорс", strict=True))


class Passage(NamedTuple):
    text: str
    statuses: Mapping[str, str]


class Written(NamedTuple):
    text: str
    statuses: Mapping[str, str]
    """What the whole report says of each marker."""
    starts: list[int]
    passages: list[Passage]

    def status_at(self, position: int, marker: str) -> str:
        return self.passages[bisect_right(self.starts, position) - 1].statuses.get(marker, NOT_STATED)


class Writer:
    def __init__(self, language: Language, other: Language, random: Random, rambles: bool) -> None:
        """A tenth of the results are in the `other` language. One that `rambles` also names markers amid nonsense."""
        self.rambles = rambles
        self.main, self.other, self.language, self.random = language, other, language, random
        self.noise = random.choice([0, 0, 0.004, 0.015])
        self.mixes_alphabets = random.random() < 0.1

    def report(self, fillers: int) -> Written:
        random, statuses = self.random, self._statuses()
        results = self._results(statuses)
        if statuses[HER2] == EQUIVOCAL and random.random() < 0.6:
            statuses[HER2] = random.choice([POSITIVE, NEGATIVE, NEGATIVE])
            results += [*self._filler(random.randint(0, 1)), self._ish(statuses[HER2])]
        asides = [self._aside(self.main.boilerplate) for _ in range(random.choice([0, 0, 1, 1, 2]))]
        asides += [self._aside(PROSE) for _ in range(random.randint(0, 2) * self.rambles)]
        earlier = [self._aside(self.main.no_result)] if random.random() < 0.2 else []
        earlier += [self._aside(PROSE) for _ in range(random.randint(0, 1) * self.rambles)]
        before, after = (self._filler(random.randint(fillers // 2, fillers)) for _ in range(2))
        between = random.choice([". ", ". ", ".\n", "\n", "; ", ", ", " " if len(results) == 3 else ". - "])
        capitals, text, starts = random.random() < 0.2, "", []
        passages = [*before, *earlier, *results, *random.sample(after + asides, len(after) + len(asides))]
        for passage in passages:
            starts.append(len(text))
            body = self._with_noise(passage.text.upper() if capitals else passage.text)
            text += body + (between if passage.statuses else "\n" if "\n" in between else ". ")
        return Written(text.strip(), statuses, starts, passages)

    def _statuses(self) -> dict[str, str]:
        kinds = [POSITIVE, NEGATIVE, EQUIVOCAL, NOT_STATED]
        er, pr = self.random.choices(kinds, [56, 30, 4, 10], k=2)
        her2 = self.random.choices(kinds, [22, 45, 23, 10])[0]
        return {ER: er, PR: er if self.random.random() < 0.4 else pr, HER2: her2}

    def _results(self, statuses: Mapping[str, str]) -> list[Passage]:
        groups: list[tuple[str, ...]] = [(marker,) for marker in MARKERS]
        if statuses[ER] == statuses[PR] and self.random.random() < 0.3:
            groups = [MARKERS] if statuses[HER2] == statuses[ER] != EQUIVOCAL else [(ER, PR), (HER2,)]
        if self.random.random() < 0.15:
            self.random.shuffle(groups)
        mentioned = [group for group in groups if statuses[group[0]] != NOT_STATED or self.random.random() < 0.7]
        return [self._result(group, statuses[group[0]]) for group in mentioned]

    def _result(self, markers: tuple[str, ...], status: str) -> Passage:
        language = self.language = self.other if self.random.random() < 0.1 else self.main
        if status == NOT_STATED:
            return self._passage(language.no_result, markers, status)
        if markers == (HER2,) and status != EQUIVOCAL and self.random.random() < 0.15:
            return self._ish(status)
        own, symbols = (language.her2, SYMBOLS["her2"]) if HER2 in markers else (language.receptor, SYMBOLS["receptor"])
        styles = [language.any_marker]
        if len(markers) == 1:
            styles += [phrases[status] for phrases in (own, symbols) if status in phrases]
        passage = self._passage(self.random.choice(styles), markers, status)
        if self.rambles and self.random.random() < 0.3:
            return passage._replace(text=self._passage(AROUND, (), status).text.replace("@", passage.text))
        return passage

    def _ish(self, status: str) -> Passage:
        return self._passage(self.language.ish[status], (HER2,), status)

    def _aside(self, phrases: Phrases) -> Passage:
        self.language = self.main
        markers = self.random.choice([(ER,), (PR,), (HER2,), (HER2,), (ER, PR), MARKERS])
        return Passage(self._passage(phrases, markers, NOT_STATED).text, {})

    def _filler(self, count: int) -> list[Passage]:
        phrases = self.random.sample(self.main.filler, min(count, len(self.main.filler)))
        return [self._passage([phrase], (), NOT_STATED) for phrase in phrases]

    def _passage(self, phrases: Phrases, markers: tuple[str, ...], status: str) -> Passage:
        text = _PLACE.sub(lambda place: self._filled(place[1], markers, status), self._chosen(phrases))
        return Passage(text.strip(), dict.fromkeys(markers, status))

    def _chosen(self, phrases: Phrases) -> str:
        return _CHOICE.sub(lambda choice: self.random.choice(choice[1].split("|")), self.random.choice(phrases))

    def _filled(self, place: str, markers: tuple[str, ...], status: str) -> str:
        random = self.random
        match place:
            case "m":
                joint = random.choice([self.language.both, self.language.both, "/", ", "])
                return joint.join(self._chosen(self.language.names[marker]) for marker in markers)
            case "v":
                return self._chosen(self.language.words[status])
            case "share":
                return str(random.choice([*range(10, 101, 5), 12, 33, 67, 78, 84, 92, 98, 99]))
            case "prose":
                return " ".join(self._idle_word() for _ in range(random.randint(2, 7)))
            case "few":
                return str(random.randint(1, 9))
            case "high" | "low":
                return f"{random.uniform(*((2.3, 8) if place == 'high' else (0.9, 1.7))):.1f}"
            case "ish":
                return random.choice(["FISH", "FISH", "ISH", "CISH", "SISH"])
        return f"{random.choice('ABC')}{random.randint(1, 9)}"

    def _idle_word(self) -> str:
        """Real reports hold far more words than any list, so some are made up."""
        if self.random.random() < 0.4:
            return "".join(self.random.choices("aaeeiioubcdfglmnprst", k=self.random.randint(4, 9)))
        return self.random.choice(self.main.idle_words)

    def _with_noise(self, text: str) -> str:
        """The text as a scan or a second keyboard would leave it."""
        random = self.random
        if self.mixes_alphabets:
            text = "".join(_LOOK_ALIKES.get(letter, letter) if random.random() < 0.3 else letter for letter in text)
        if self.noise:
            slips = {**_MISREAD, " ": ". "}
            text = "".join(slips.get(letter, letter) if random.random() < self.noise else letter for letter in text)
        return text
