from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from reviewapp.dashboard.charts import Chart
from reviewapp.dashboard.tables import Table


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """The answer to one question: a sentence, then charts, then a table."""

    title: str
    summary: str = ""
    charts: Sequence[Chart] = ()
    table: Table
    note: str = ""
    download_only: bool = False
    """The table holds a chart's every point, which nobody reads on a page."""

    @classmethod
    def sentence(cls, title: str, summary: str, note: str = "") -> "Exhibit":
        return cls(title=title, summary=summary, table=Table([], []), note=note, download_only=True)

    @property
    def is_sentence(self) -> bool:
        """Whether it has nothing but its summary."""
        return bool(self.summary) and not self.table.columns

    @property
    def drawn_charts(self) -> list[Chart]:
        return [chart for chart in self.charts if chart.marks]


Builders = Mapping[str, Callable[[], Exhibit | None]]
"""Each exhibit by its key, to be built only when wanted. One that does not apply gives None."""


def built(builders: Builders) -> dict[str, Exhibit]:
    return {key: exhibit for key, build in builders.items() if (exhibit := build())}
