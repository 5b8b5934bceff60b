"""The `plausibly` command. Each subcommand is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from reviewapp.cli.console import one_line
from reviewapp.collector import collect_seldom
from scoring.messages import InputError

COMMANDS = {
    "demo": "Try the product with simulated data, in every role.",
    "serve": "Run the pages, the API and two workers for your own data.",
    "worker": "Run one more worker.",
    "migrate": "Bring the database up to date. `serve` does this by itself.",
    "backup": "Write all data to one file, also while people work.",
    "restore": "Bring a backup into a new data folder or an empty database.",
    "link": "Print a link with which someone sets a new password.",
    "score": "Rank the items of a file, most suspicious first. Needs no database.",
    "breaks": "Find where a field's coding changed in time, or differs between reporters. Needs no database.",
    "replay": "Play a worklist against known answers, to see what it would find. Needs no database.",
}


def main(argv: Sequence[str] | None = None) -> int:
    collect_seldom()
    words = list(sys.argv[1:] if argv is None else argv)
    args = parser_for(words[0] if words else "").parse_args(words or ["--help"])
    try:
        return args.run(args) or 0
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def parser_for(chosen: str) -> argparse.ArgumentParser:
    """The parser of all commands, with the arguments of the chosen one alone, so that no other module is loaded."""
    parser = argparse.ArgumentParser(
        prog="plausibly", description="Finds the health records that are most likely to be wrong."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name == chosen:
            module = import_module(f"reviewapp.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _refuse(text: str) -> int:
    print(f"plausibly: {one_line(text)}", file=sys.stderr)
    return 2
