"""Runs a library that a damaged file can crash in a process of its own, so that it can't end a worker."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import IO, Any

from scoring.messages import InputError
from scoring.reading.limits import MIB, Limits


def answers_of(
    script: str, file: IO[bytes], request: dict[str, Any], *, size_limit: str, limits: Limits, refusal: str
) -> Generator[dict[str, Any], None, None]:
    """The lines of JSON that the script prints about the file. `refusal` is the error if it does not end well."""
    # The copy has no name, so that nothing of it stays if the worker is killed.
    with tempfile.TemporaryFile() as copy:
        while block := file.read(MIB):
            copy.write(block)
            limits.check(size_limit, copy.tell())
        seconds = limits.seconds_apart + limits.seconds_apart_per_mib * copy.tell() // MIB
        caps = {"memory": limits.workbook_memory, "seconds": seconds}
        command = [sys.executable, str(Path(__file__).with_name("processes") / script), json.dumps(request | caps)]
        copy.seek(0)
        # What a library says about a damaged file can quote its cells, so it is not kept.
        with subprocess.Popen(command, stdin=copy, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            assert child.stdout is not None
            try:
                yield from (json.loads(line) for line in child.stdout if line.endswith(b"\n"))
                failed = child.wait()
            finally:
                child.kill()
    if failed:
        raise InputError(refusal)
