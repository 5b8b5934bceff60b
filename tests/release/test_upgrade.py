"""What a release stored opens whole. Each `format-N` folder was made by `freeze.py` with that release's code."""

import csv
import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.running import ON_SERVER, PATIENCE, PLAUSIBLY, fresh_database, plain_environment

HERE = Path(__file__).parent
WORDING = re.compile(r"/results/ tables\[\d+\] (summary|note|columns\[\d+\] heading|rows\[\d+\] sample)$")
"""What a study's results say around their figures is not stored, and may be reworded."""
CODE_LABEL = re.compile(r"(fields|values)\[\d+\] (label|meaning)$")
"""A code that had no label may gain one."""
REWORDED = {
    "Rules and conflict": "Rules and statistics",
    "Regeln und Widerspruch": "Regeln und Statistik",
    "no one other value shows it": "no simple count shows it",
    "kein einzelner anderer Wert das zeigt": "keine einfache Zählung das zeigt",
}
"""A detector's label and a reason are stored by their ids, and follow a new wording."""
SOFTWARE = re.compile(r"^plausibly [\d.]+(?=, numpy )")
"""A study's results name the version that works them out now. Its stored report keeps the earlier one."""
ALIKE = re.compile(r" hints alike$")
"""The count of items like this one falls as they are answered. In 0.1.0 it never did."""
pytestmark = [
    pytest.mark.database,
    pytest.mark.parametrize("frozen", sorted(HERE.glob("format-*")), ids=lambda p: p.name),
]


def run(environment, *command):
    done = subprocess.run(
        command, env=environment, cwd=HERE.parents[1], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def unpack(archive, folder):
    with tarfile.open(archive) as packed:
        packed.extractall(folder, filter="data")
    return folder


@pytest.fixture
def installation(tmp_path):
    """The variables of an empty installation, on PostgreSQL where the tests run on it."""
    with ExitStack() as stack:
        environment = plain_environment() | {"PLAUSIBLY_DATA_DIR": str(tmp_path / "data")}
        if ON_SERVER:
            environment["DATABASE_URL"] = stack.enter_context(fresh_database())
        yield environment


def test_the_data_folder_is_upgraded_whole(frozen, installation, tmp_path):
    """A data folder reaches PostgreSQL as the manual says: it is upgraded, backed up and restored there."""
    folder = unpack(frozen / "data.tar.xz", tmp_path / ("embedded" if ON_SERVER else "data"))
    embedded = plain_environment() | {"PLAUSIBLY_DATA_DIR": str(folder)}
    run(embedded, *PLAUSIBLY, "migrate")
    if ON_SERVER:
        run(embedded, *PLAUSIBLY, "backup", tmp_path / "backup.zip")
        run(installation, *PLAUSIBLY, "restore", tmp_path / "backup.zip")
    assert_whole(frozen, installation, tmp_path)


def test_the_backup_is_restored_whole(frozen, installation, tmp_path):
    run(installation, *PLAUSIBLY, "restore", frozen / "backup.zip")
    assert_whole(frozen, installation, tmp_path, delivery="additions")


def assert_whole(frozen, installation, tmp_path, delivery=""):
    expected = json.loads(gzip.decompress((frozen / "expected.json.gz").read_bytes()))
    uploads = unpack(frozen / "uploads.tar.xz", tmp_path / "uploads")
    carry_on = (sys.executable, "-m", "tests.release.carry_on", uploads, expected["token"], delivery)
    found = json.loads(run(installation, *carry_on))

    set_aside_regained_findings(expected["answers"], found["answers"])
    assert list(differences(expected["answers"], found["answers"]))[:20] == []
    assert found["signs_in"] == [200, 200]
    assert found["reports"] == ["en", "de"] * 5
    assert sorted(found["judged"].values()) == [2] * 5 + [12] * 5
    assert found["failed_jobs"] == []
    assert len(found["imported"]) == 5
    for kind, (stored, again) in found["imported"].items():
        assert stored["findings"], kind
        assert again == stored, kind
    before, after = found["with_another_column"]
    assert after == before != []


def set_aside_regained_findings(before, after):
    """0.1.0 said that a finding remains when another field changed, yet left it off the lists. Now it is on them."""
    for changes in [path for path in before if path.endswith("/findings/changes/") and isinstance(before[path], list)]:
        path = changes.removesuffix("changes/")
        remaining = {entry["finding"]["source_id"] for entry in before[changes] if entry["fate"] == "remains"}
        regained = remaining - {finding["source_id"] for finding in before[path]}
        assert regained <= {finding["source_id"] for finding in after[path]}
        after[path] = [finding for finding in after[path] if finding["source_id"] not in regained]
        lines = after[f"{path}corrections/"].splitlines(keepends=True)
        after[f"{path}corrections/"] = "".join(line for line in lines if line.partition(",")[0] not in regained)


def differences(before, after, path=""):
    """Where an answer no longer holds what the release's did. It may have further fields."""
    if path.endswith("/rules/"):
        # The built-in rules are the release's. A source stores its own, and which it has switched off.
        before, after = ([rule for rule in rules if rule["own"] or not rule["is_on"]] for rules in (before, after))
    if path.endswith(" matching") and before and (regained := before["unjudged"] - after["unjudged"]) > 0:
        # In 0.1.0 a clearing ended when any field changed.
        before = before | {"clear": before["clear"] + regained, "unjudged": after["unjudged"]}
    if path.endswith("/corrections/") and isinstance(before, str):
        before, after = (list(csv.DictReader(io.StringIO(table))) for table in (before, after))
    if isinstance(before, str):
        for earlier, later in REWORDED.items():
            before = before.replace(earlier, later)
        before = SOFTWARE.sub(f"plausibly {version('plausibly')}", before)
    if isinstance(before, dict) and isinstance(after, dict):
        for name, value in before.items():
            yield from differences(value, after.get(name, "(absent)"), f"{path} {name}")
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for position, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, f"{path}[{position}]")
    elif WORDING.search(path) or (before == "" and CODE_LABEL.search(path)) or (ALIKE.search(path) and after < before):
        return
    elif after != (pytest.approx(before) if isinstance(before, float) else before):
        yield f"{path}: {str(before)[:300]} became {str(after)[:300]}"
