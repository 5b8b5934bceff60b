"""CI does not run the benchmarks, so these checks notice when a change leaves one behind."""

import ast
import re
import runpy
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.access.table import TABLE

FOLDER = Path(__file__).parents[1] / "benchmarks"


def imported_project_names(path):
    """Those inside functions too, which most benchmarks import only once Django has started."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] in ("scoring", "reviewapp", "tests"):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.py")), ids=lambda path: str(path.relative_to(FOLDER)))
def test_what_a_benchmark_imports_from_the_project_exists(path):
    for name in imported_project_names(path):
        resolve_name(name)


def test_the_routes_that_the_features_benchmark_calls_exist():
    code = "".join(path.read_text() for path in (FOLDER / "walkthrough").glob("*.py"))
    called = set(re.findall(r'"([a-z_]+:[a-z-]+)"', code))
    assert called
    assert not called - TABLE.keys()


def test_the_audit_logs_benchmark_fills_searches_and_exports_the_log(db, monkeypatch, settings):
    monkeypatch.syspath_prepend(FOLDER)
    settings.ALLOWED_HOSTS = ["localhost"]

    *_, (export, _) = runpy.run_path(str(FOLDER / "audit_log.py"))["measure"](100)

    assert int(export.split()[2]) >= 100
