"""`plausibly replay`: a file of records and its known answers in, the order of asking out."""

import argparse
from pathlib import Path

from reviewapp.cli import files
from reviewapp.cli.console import progress_bar, tell
from scoring.messages import InputError, Message
from scoring.progress import no_progress, part_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="The records.")
    add("--truth", required=True, type=Path, metavar="TRUTH.csv", help="Each record's id and implausible (0 or 1).")
    add("--budget", required=True, type=_budget, metavar="N", help="How many records to settle. Each twin counts.")
    add("--out", required=True, type=Path, metavar="OUT.csv", help="Where to write the records in the order asked.")
    add("--id", default="", metavar="COLUMN", help="The column that the answers' ids are from (default: row number).")
    add("--seed", type=files.seed, default=0, metavar="N", help="The same seed gives the same order (default: 0).")
    add("--no-rules", action="store_true", help="Start from the ranking of conflict instead of combined.")
    files.add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    import pandas as pd

    from scoring.reading import ReadOptions
    from scoring.reading.several import read_files
    from scoring.replay import POOL, Pool, known_answers
    from scoring.runner import load_files
    from scoring.writing import write_csv

    with (
        files.read_options(args) as options,
        files.whole_file(args.out, inputs=[args.file, args.truth]) as out,
        progress_bar("Replaying") as progress,
    ):
        records = load_files(
            args.file, choices={"id": args.id}, options=options, progress=part_of(progress, 0, 0.1), tell=tell
        )
        if min(args.budget, len(records.items)) > POOL:
            raise InputError("A worklist holds at most %(most)s records. Choose a smaller --budget.", most=POOL)
        truth = read_files(
            {args.truth.name: args.truth}, records.read_file, ReadOptions(), no_progress, name_in_errors=True
        )
        ids = (records.items["source_id"] if args.id else pd.Series(records.items.index + 1).astype(str)).to_numpy()
        answers = known_answers(truth[args.truth.name].frame, ids)
        method = "conflict" if args.no_rules else "combined"
        pool = Pool.ranked(records, method, args.seed, part_of(progress, 0.1, 0.8))
        rows = pool.play(answers, args.budget, part_of(progress, 0.8, 1))
        write_csv(pd.DataFrame({"id": ids[rows], "implausible": answers[rows].astype(int)}), out)
    tell(
        Message(
            "Records written to %(path)s in the order asked: %(count)s. Implausible among them: %(found)s (%(share)s).",
            path=str(args.out),
            count=len(rows),
            found=int(answers[rows].sum()),
            share=f"{answers[rows].mean():.1%}",
        )
    )


def _budget(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("must be a whole number of at least 1")
    return int(text)
