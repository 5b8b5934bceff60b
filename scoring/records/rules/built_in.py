"""The built-in rules, modelled on the IARC and ENCR checks."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from scoring.records.rules.families.codes import CODES
from scoring.records.rules.families.diagnosis import DIAGNOSIS
from scoring.records.rules.families.morphology import MORPHOLOGY
from scoring.records.rules.families.pairs import PAIRS
from scoring.records.rules.families.site import SITE
from scoring.records.rules.families.stage_groups import STAGE_GROUPS
from scoring.records.rules.families.staging import STAGING
from scoring.records.rules.families.timeline import TIMELINE

FAMILIES = (CODES, SITE, MORPHOLOGY, DIAGNOSIS, TIMELINE, STAGING, STAGE_GROUPS, PAIRS)
BUILT_IN = tuple(rule for family in FAMILIES for rule in family.rules)

_DECIDING_CODE = ("oncology/**/*.py", "records/rules/**/*.py", "records/pairs/*.py", "records/*.py", "values/*.py")


def current_keys(keys: Iterable[str]) -> list[str]:
    """The keys of the rules that have or continue one of these keys."""
    given = set(keys)
    return [rule.key for rule in BUILT_IN if given & {rule.key, *rule.former_keys}]


@cache
def book_digest() -> str:
    """A digest of the code and tables that decide who fails, by which stored failures are known to be out of date."""
    files = sorted(path for pattern in _DECIDING_CODE for path in Path(__file__).parents[2].glob(pattern))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
