import pytest

from scoring.runner import load_files


@pytest.fixture
def read(tmp_path):
    """Reads a text, or texts by their file names. What was told about them is in `read.told`."""

    def read(text="", *, options=None, id_column="", **files):
        for name, content in (files or {"visits": text}).items():
            (tmp_path / f"{name}.csv").write_text("\n".join(map(str.strip, content.strip().splitlines())) + "\n")
        paths, read.told = [tmp_path / f"{name}.csv" for name in files or ["visits"]], []
        return load_files(
            *paths,
            kind="visits",
            choices={"id": id_column} if id_column else {},
            options=options,
            tell=lambda sentence: read.told.append(str(sentence)),
        ).visits

    return read
