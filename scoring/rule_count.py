"""How many rules ran. Without this, “no rule fails” says nothing."""

from typing import NamedTuple

from scoring.messages import Message


class RuleCount(NamedTuple):
    built_in: int
    """Those that the settings let run, and that are not switched off."""
    all_built_in: int
    own: int = 0
    of_pairs: int = 0
    """Those of `built_in` that compare two records, which needs no meanings."""

    @property
    def of_values(self) -> int:
        """The rules that ran on a record's own values."""
        return self.built_in - self.of_pairs + self.own

    @property
    def sentence(self) -> Message:
        built_in = Message("Built-in rules run: %(run)s of %(all)s.", run=self.built_in, all=self.all_built_in)
        own = Message("The source’s own rules run: %(count)s.", count=self.own)
        return Message("%(text)s", text=[built_in, own]) if self.own else built_in
