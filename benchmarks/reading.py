"""Measures the memory that long notes and wide tables take, and the speed at which registry XML is read.

    python benchmarks/reading.py [notes] [wide] [xml] [--folder FOLDER] [--beside CHECKOUT]

`notes` and `wide` send a simulated table and its next month's delivery to `plausibly serve`, and watch its workers.
`xml` reads files of 20,000 tumours, made from the published samples, with this code and with that of another checkout.
Memory and CPU time are read from /proc, so this runs on Linux.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import requests
from common import SHARED_DATA, cost_of, print_table
from importing import TOKEN, cpu_seconds
from set_ups import family
from unrelated_columns import with_unrelated

from scoring.simulate.registry import simulate_registry
from tests.running import PLAUSIBLY, running_product

CHECKOUT = Path(__file__).resolve().parents[1]
RECORDS = 100_000
NOTE_WORDS = 415
"""They make a note of 4.2 kB, and a file of 429 MB."""
WORDS = """Der Befund zeigt ein mäßig differenziertes "invasives" Karzinom, Größe unverändert; Resektionsränder
tumorfrei, Lymphknoten ohne Nachweis von Metastasen. Kontrolle empfohlen, Patientin beschwerdefrei.
Sonographie unauffällig"""
IDLE_SECONDS = 3
IDLE_CPU_SECONDS = 0.15
TUMOURS = 20_000
XML_SAMPLES = {
    "NAACCR XML": ["naaccr/synthetic-data_naaccr-210-incidence_10-tumors.xml"],
    "oBDS, whole courses": [f"obds/Testpatient_{name}.xml" for name in ("Rektum", "Mamma", "Diagnose")],
    "oBDS, diagnoses": ["obds/Testpatient_Diagnose.xml"],
    "ADT-GEKID": ["obds/Testpatient_ADT_Diagnose.xml"],
    "oBDS-RKI": ["obds-rki/oBDS_v3.0.0.8a_RKI_Sample.xml"],
}
PATIENT = re.compile(r"[ \t]*<Patient[ >].*?</Patient>\s*?\n", re.DOTALL)
DATE = re.compile(r"(?<=>)(?:(?:19|20)\d\d-?\d\d-?\d\d|\d\d\.\d\d\.\d{4})(?=<)")
OWN_VALUE = re.compile(r' (?!Melder|Absender)\w*ID="|"patientIdNumber">|<\w*(?:name|namen|text|nummer|Nr|Strasse)>')
TIMED_READING = """
import sys, time
from scoring.reading import read_table
start = time.process_time()
tumours = len(read_table(sys.argv[1]).frame)
print(tumours / (time.process_time() - start))
"""


def made(path: Path, write: Callable[[Path], None]) -> Path:
    if not path.exists():
        write(path)
    return path


def write_notes(path: Path, encoding: str, added: int) -> None:
    """Each record has a note of its own, with quotation marks and line breaks. `added` records follow the usual."""
    records, random = simulate_registry(RECORDS + RECORDS // 100, 1)[0], np.random.default_rng(1)
    words = np.array(re.findall(r"\S+\s?", WORDS + "\n"), object)
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*records, "notes"])
        for cells in islice(records.itertuples(index=False), RECORDS + added):
            writer.writerow([*cells, "".join(random.choice(words, NOTE_WORDS))])


def write_wide(path: Path, rows: int, columns: int, added: int) -> None:
    records = simulate_registry(rows + rows // 100, 1)[0]
    with_unrelated(records, columns - records.shape[1], 1).iloc[: rows + added].to_csv(path, index=False)


def write_xml(path: Path, samples: list[str]) -> None:
    """The samples' patients over and over. As in a real file, no two have the same ids, dates, names or free text."""
    texts = [(SHARED_DATA / "formats" / name).read_text("utf-8") for name in samples]
    patients = [found for text in texts for found in PATIENT.findall(text)]
    head, *_, tail = PATIENT.split(texts[0])
    tumours = 0
    with path.open("w", encoding="utf-8") as file:
        file.write(head)
        for number, text in enumerate(cycle(patients)):
            text = DATE.sub(partial(earlier, days=number * 7919 % 7000), text)
            file.write(OWN_VALUE.sub(rf"\g<0>{number}", text))
            tumours += max(1, len(re.findall(r"<Tumor[ >]", text)))
            if tumours >= TUMOURS:
                break
        file.write(tail)


def earlier(date: re.Match[str], days: int) -> str:
    form = "%d.%m.%Y" if "." in date[0] else "%Y-%m-%d" if "-" in date[0] else "%Y%m%d"
    with suppress(ValueError):
        return (datetime.strptime(date[0], form) - timedelta(days)).strftime(form)
    return date[0]


def megabytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def wait_until_idle(workers: list[int]) -> None:
    """A job may start others, as an import does the quality check. They count as part of it."""
    before = 0.0
    while (spent := sum(map(cpu_seconds, workers))) - before > IDLE_CPU_SECONDS:
        before = spent
        time.sleep(IDLE_SECONDS)


def two_months(name: str, first: Path, second: Path) -> Iterator[list[str]]:
    with running_product("serve") as product, requests.Session() as api:
        api.headers["Authorization"] = f"Bearer {product.python(TOKEN).strip()}"
        server = product.processes[0].pid
        answers: list[Any] = []

        def call(method: str, path: str, **request: Any) -> Any:
            response = api.request(method, f"{product.address}/api/{path}", **request)
            if not response.ok:
                raise SystemExit(f"{path}: {response.text}")
            return response.json()

        def step(label: str, path: str, **request: Any) -> list[str]:
            """The row for a request that starts a job."""
            workers = family(server)[1:]
            for worker in workers:
                Path(f"/proc/{worker}/clear_refs").write_text("5")
            spent = sum(map(cpu_seconds, workers))
            answers.append(answer := call("POST", path, **request))
            while (job := call("GET", f"jobs/{answer['job']['id']}/"))["state"] in ("queued", "running"):
                time.sleep(0.5)
            if job["state"] != "done":
                raise SystemExit(f"{label}: {job}")
            wait_until_idle(workers)
            peak, idle = (max(megabytes(worker, field) for worker in workers) for field in ("VmHWM", "VmRSS"))
            return [name, label, f"{sum(map(cpu_seconds, workers)) - spent:.1f}", f"{peak:,.0f}", f"{idle:,.0f}"]

        with first.open("rb") as file:
            yield step("Preview", "uploads/", files={"file": file})
        extract = answers[-1]["id"]
        yield step("Import", f"uploads/{extract}/accept/", json={})
        if name.startswith("Notes"):
            yield step("Ranking", f"extracts/{extract}/rankings/", json={})
        source = call("GET", f"extracts/{extract}/")["source_id"]
        with second.open("rb") as file:
            yield step("Next month", "uploads/", data={"source_id": source, "delivery": "whole"}, files={"file": file})
        if (state := call("GET", f"uploads/{answers[-1]['id']}/")["state"]) != "imported":
            raise SystemExit(f"The next month's file is not imported, but: {state}")


def notes(folder: Path) -> Iterator[list[str]]:
    for encoding in ("UTF-8", "Windows-1252"):
        files = [
            made(folder / f"notes-{encoding}-{added}.csv", partial(write_notes, encoding=encoding, added=added))
            for added in (0, RECORDS // 100)
        ]
        name = f"Notes, {encoding}, {files[0].stat().st_size / 1e6:.0f} MB"
        yield from two_months(name, *files)
        cost = cost_of([*PLAUSIBLY, "score", files[0], "--out", folder / "ranked.csv"])
        yield [name, "plausibly score", f"{cost.cpu_seconds:.1f}", f"{cost.peak_gib * 2**30 / 1e6:,.0f}", "–"]


def wide(folder: Path) -> Iterator[list[str]]:
    for rows, columns in ((300, 5_000), (RECORDS, 800)):
        files = [
            made(folder / f"{rows + added}x{columns}.csv", partial(write_wide, rows=rows, columns=columns, added=added))
            for added in (0, rows // 100)
        ]
        yield from two_months(f"{rows:,} × {columns:,}, {files[0].stat().st_size / 1e6:.0f} MB", *files)


def xml(folder: Path, beside: Path | None) -> Iterator[list[str]]:
    def speed(checkout: Path, path: Path) -> float:
        # Python looks for modules in the current folder first.
        return float(subprocess.check_output([sys.executable, "-c", TIMED_READING, path], cwd=checkout))

    for name, samples in XML_SAMPLES.items():
        path = made(folder / f"{name}.xml", partial(write_xml, samples=samples))
        own = speed(CHECKOUT, path)
        row = [name, f"{path.stat().st_size / 1e6:.0f}", f"{own:,.0f}"]
        yield [*row, f"{(other := speed(beside, path)):,.0f}", f"{own / other:.1f}"] if beside else [*row, "–", "–"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["notes", "wide", "xml"], help="notes, wide or xml (default: all)")
    parser.add_argument("--folder", type=Path, help="keep the files here for the next run")
    parser.add_argument("--beside", type=Path, help="a checkout of another version, which reads the XML too")
    args = parser.parse_args()
    with ExitStack() as stack:
        files = (args.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        for part in (notes, wide):
            if part.__name__ in args.parts:
                print_table(["File", "Job", "CPU seconds", "Peak MB", "MB when idle"], part(files))
        if "xml" in args.parts:
            header = ["Format", "MB", "Tumours a CPU second", "The other checkout", "Ratio"]
            print_table(header, xml(files, args.beside))
