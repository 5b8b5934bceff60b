"""The library's pages of the manual, run from top to bottom as a reader would."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from reviewapp.cli import main
from scoring.simulate.registry import simulate_registry

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ["commands.md", "conflict.md", "records.md", "statistics.md"]
EXAMPLE = re.compile(r"^```python\n(?P<code>(?s:.*?))```|^    plausibly (?P<command>.*(?:\n {5,}\S.*)*)", re.MULTILINE)
OPTION = re.compile(r"--[a-z][a-z-]+")


def help_of(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    return capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_commands_succeed_and_python_prints_what_its_comments_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    records = simulate_registry(60)[0].rename(columns={"record_id": "tumour_id"}).iloc[:, :8]
    for name in ("export", "january", "february", "march"):
        records.to_csv(f"{name}.csv", index=False)
    for example in EXAMPLE.finditer((DOCS / page).read_text()):
        if code := example["code"]:
            exec(code, {})
            assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code)
        elif "FILE" in (words := shlex.split(example["command"]))[1]:
            assert set(OPTION.findall(example["command"])) <= set(OPTION.findall(help_of(words[0], capsys)))
        else:
            assert main(words) == 0
            written = Path(words[words.index("--out") + 1])
            assert len(pd.read_csv(written)) == (int(words[words.index("--budget") + 1]) if "--budget" in words else 60)
            written.unlink()


def test_the_readmes_command_writes_a_ranking(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate_registry(60)[0].rename(columns={"record_id": "tumour_id"}).iloc[:, :8].to_csv("export.csv", index=False)
    command = re.search(r"^plausibly (score .*)", (DOCS.parent / "README.md").read_text(), re.MULTILINE)[1]
    assert main(shlex.split(command, comments=True)) == 0
    assert pd.read_csv("ranking.csv")["rank"].tolist() == list(range(1, 61))


@pytest.mark.parametrize("command", ["score", "replay"])
def test_the_manual_names_every_option(command, capsys):
    manual = "".join((DOCS / page).read_text() for page in PAGES)
    assert set(OPTION.findall(help_of(command, capsys))) <= set(OPTION.findall(manual))
