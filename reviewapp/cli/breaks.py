"""`plausibly breaks`: records in, their coding breaks out."""

import argparse
from pathlib import Path

from reviewapp.cli import files
from reviewapp.cli.console import progress_bar, tell
from scoring.messages import Message
from scoring.progress import part_of

BREAKS_PRINTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="Tumour records. Several files are searched together.")
    add("--by", default="", metavar="COLUMN", help="The reporter. Without it, only breaks of all records are found.")
    add("--time", required=True, metavar="COLUMN", help="A date or a year, usually that of the diagnosis.")
    add("--out", required=True, type=Path, metavar="OUT.csv", help="Where to write the breaks.")
    add("--settings", type=Path, metavar="FILE", help="A source's settings as JSON, in place of the proposed ones.")
    files.add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    from scoring.records.quality.breaks import as_table, breaks_in_dataset, sentence
    from scoring.runner import load_files
    from scoring.writing import write_csv

    with (
        files.read_options(args) as options,
        files.whole_file(args.out, inputs=[*args.files, *filter(None, [args.settings])]) as out,
        progress_bar("Searching") as progress,
    ):
        reading = part_of(progress, 0, 0.5)
        dataset = load_files(*args.files, settings=args.settings, options=options, progress=reading, tell=tell)
        found = breaks_in_dataset(dataset, by=args.by, time=args.time, progress=part_of(progress, 0.5, 1))
        write_csv(as_table(found), out)
    for each in found[:BREAKS_PRINTED]:
        tell(sentence(each))
    tell(Message("Breaks written to %(path)s, strongest first: %(count)s.", path=str(args.out), count=len(found)))
