"""A CDM table's cells, and what its concept ids stand for."""

from functools import cached_property

import pandas as pd

from scoring.omop.tables import column_name
from scoring.reading import Table
from scoring.values import cells
from scoring.values.cells import first_filled, looked_up
from scoring.values.codes import plain_code

_COMMON_UNITS = {
    "586323": "Cel",
    "8482": "pH",
    "8541": "/min",
    "8554": "%",
    "8564": "pg",
    "8582": "cm",
    "8583": "fL",
    "8636": "g/L",
    "8713": "g/dL",
    "8723": "mg/g",
    "8748": "ug/L",
    "8753": "mmol/L",
    "8815": "10*6/uL",
    "8837": "ug/dL",
    "8840": "mg/dL",
    "8845": "pg/mL",
    "8848": "10*3/uL",
    "8876": "mm[Hg]",
    "9529": "kg",
    "9531": "kg/m2",
}
"""The units' concepts, for exports that come without their vocabulary."""


class Cells:
    """A table's columns by the CDM's names for them. One that it lacks is empty."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.headers = {column_name(header): header for header in table.frame}

    def __len__(self) -> int:
        return len(self.table.frame)

    def written(self, name: str) -> pd.Series:
        return self.table.frame[self.headers[name]] if name in self.headers else pd.Series(cells.blank(len(self)))

    def text(self, name: str) -> pd.Categorical:
        return cells.texts(self.written(name))

    def ids(self, name: str) -> pd.Categorical:
        return cells.ids(self.written(name))

    def source_values(self, name: str) -> pd.Categorical:
        return cells.names(self.written(name))

    def concepts(self, name: str) -> pd.Categorical:
        """A column of concept ids. Concept 0 says that no concept matches, so it is missing."""
        return cells.texts(self.written(name), lambda ids: ["" if id_ == "0" else id_ for id_ in map(plain_code, ids)])


class Vocabulary:
    """The `concept` table, which may be lacking."""

    def __init__(self, concepts: Table | None) -> None:
        self._concepts = Cells(concepts) if concepts else None

    @cached_property
    def _ids(self) -> pd.Series:
        assert self._concepts is not None
        return self._concepts.written("concept_id").astype("str").str.strip().str.replace(r"[.,]0$", "", regex=True)

    def of(self, ids: pd.Categorical, column: str) -> pd.Categorical:
        """Each concept's cell in this column of the vocabulary, or ""."""
        return looked_up(ids, self._cells(ids, column))

    def units(self, ids: pd.Categorical, written: pd.Categorical) -> pd.Categorical:
        """Each row's unit from its concept or its source value. A concept goes by its commonest source value."""
        pairs = pd.DataFrame({"id": ids, "written": written}).value_counts(sort=False)
        commonest_last = sorted((count, *pair) for pair, count in pairs.items() if count and all(pair))
        names = _COMMON_UNITS | self._cells(ids, "concept_code") | {id_: text for _, id_, text in commonest_last}
        concepts = first_filled(ids, looked_up(written, {text: id_ for _, id_, text in commonest_last}))
        return first_filled(looked_up(concepts, names), written, ids)

    def _cells(self, ids: pd.Categorical, column: str) -> dict[str, str]:
        if self._concepts is None:
            return {}
        # A whole vocabulary has millions of concepts, of which a table uses few.
        used = self._ids.isin(ids.categories).to_numpy()
        texts = cells.names(self._concepts.written(column)[used])
        return {id_: text for id_, text in zip(self._ids[used], texts, strict=True) if id_ and text}
