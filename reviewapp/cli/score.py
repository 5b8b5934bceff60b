"""`plausibly score`: files in, a ranked CSV out."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from reviewapp.cli import files
from reviewapp.cli.console import progress_bar, tell
from scoring.kinds import DEFAULT_KIND, KINDS
from scoring.messages import InputError, Message
from scoring.progress import part_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="Several files are ranked together.")
    add("--out", required=True, type=Path, metavar="OUT.csv", help="Where to write the ranking.")
    add("--kind", choices=KINDS, default=DEFAULT_KIND, help="What the files hold (default: %(default)s).")
    add(
        "--method",
        default="",
        metavar="NAME",
        help="The detector. For records: combined (the default), conflict, relations, rules, fpof or autoencoder. "
        "For observations: robust (the default) or super-encoder. "
        "For visits: cooccurrence (the default), gnn or blend. "
        "For care-events: cart or published. "
        "For reports: patterns (the default), cnn, bigru or svm.",
    )
    add("--id", default="", metavar="COLUMN", help="The column to copy to `id` (default: the row's number).")
    add("--seed", type=files.seed, default=0, metavar="N", help="The same seed gives the same ranking (default: 0).")
    add(
        "--train", nargs="+", action="extend", type=Path, default=[], metavar="FILE", help="Fit on these files instead."
    )
    add("--set", action="append", type=_pair, default=[], metavar="NAME=VALUE", help="A parameter of the detector.")
    add("--settings", type=Path, metavar="FILE", help="A source's settings as JSON, in place of the proposed ones.")
    add("--rules", type=Path, metavar="FILE", help="A source's own rules, or its accepted ranges, as downloaded.")
    add("--write-settings", type=Path, metavar="FILE", help="Where to write the settings that were used.")
    files.add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    from scoring.runner import score_files
    from scoring.writing import write_csv

    inputs = [*args.files, *args.train, *filter(None, [args.rules])]
    settings_output: AbstractContextManager[IO[bytes] | None] = nullcontext()
    if args.write_settings:
        if args.write_settings.resolve() == args.out.resolve():
            raise InputError("--out and --write-settings name the same file. Choose two.")
        settings_output = files.whole_file(args.write_settings, inputs=inputs, option="--write-settings")
    with (
        files.read_options(args) as options,
        files.whole_file(args.out, inputs=[*inputs, *filter(None, [args.settings])]) as out,
        settings_output as settings_out,
        progress_bar("Scoring") as progress,
    ):
        ranking = score_files(
            *args.files,
            kind=args.kind,
            method=args.method,
            id_column=args.id,
            seed=args.seed,
            train=args.train,
            parameters=dict(args.set),
            settings=args.settings,
            rules=args.rules,
            write_settings=settings_out,
            options=options,
            progress=part_of(progress, 0, 0.95),
            tell=tell,
        )
        write_csv(ranking, out)
    tell(
        Message("Items written to %(path)s, most suspicious first: %(count)s.", path=str(args.out), count=len(ranking))
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError("write it as NAME=VALUE, such as min_support=0.05")
    return name, value
