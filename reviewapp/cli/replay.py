"""`plausibly replay`: files and their known answers in, the order of asking out."""

import argparse
from pathlib import Path

from reviewapp.cli import files
from reviewapp.cli.console import progress_bar, tell
from scoring.kinds import DEFAULT_KIND, KINDS
from scoring.messages import InputError, Message
from scoring.progress import no_progress, part_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="Several files are ranked together.")
    add("--truth", required=True, type=Path, metavar="TRUTH.csv", help="Each record's id and implausible (0 or 1).")
    add("--budget", required=True, type=_budget, metavar="N", help="How many records to settle. Each twin counts.")
    add("--out", required=True, type=Path, metavar="OUT.csv", help="Where to write the records in the order asked.")
    add("--kind", choices=KINDS, default=DEFAULT_KIND, help="What the files hold (default: %(default)s).")
    add("--id", default="", metavar="COLUMN", help="The column that the answers' ids are from (default: row number).")
    add("--seed", type=files.seed, default=0, metavar="N", help="The same seed gives the same order (default: 0).")
    add("--settings", type=Path, metavar="FILE", help="A source's settings as JSON, in place of the proposed ones.")
    add("--no-rules", action="store_true", help="For records, start from the ranking of conflict instead of combined.")
    files.add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    from scoring.dataset import Dataset
    from scoring.reading import ReadOptions
    from scoring.reading.several import read_files
    from scoring.replay import POOL, Pool, known_answers
    from scoring.runner import load_files
    from scoring.writing import write_csv

    if args.no_rules and args.kind != DEFAULT_KIND:
        raise InputError("--no-rules is only for records.")
    with (
        files.read_options(args) as options,
        files.whole_file(args.out, inputs=[*args.files, args.truth, *filter(None, [args.settings])]) as out,
        progress_bar("Replaying") as progress,
    ):
        dataset = load_files(
            *args.files,
            kind=args.kind,
            choices={"id": args.id} if args.id else {},
            settings=args.settings,
            options=options,
            progress=part_of(progress, 0, 0.1),
            tell=tell,
        )
        if min(args.budget, len(dataset.items)) > POOL:
            raise InputError("A worklist holds at most %(most)s records. Choose a smaller --budget.", most=POOL)
        truth = read_files(
            {args.truth.name: args.truth}, Dataset.read_file, ReadOptions(), no_progress, name_in_errors=True
        )
        names = dataset.item_names(by_id=bool(args.id))
        answers = known_answers(truth[args.truth.name].frame, names)
        method = "conflict" if args.no_rules else dataset.best_detector()
        pool = Pool.ranked(dataset, method, args.seed, part_of(progress, 0.1, 0.8))
        rows = pool.play(answers, args.budget, part_of(progress, 0.8, 1))
        write_csv(names.assign(implausible=answers.astype(int)).iloc[rows], out)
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
