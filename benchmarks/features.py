"""Times every feature through each interface, on a small input and on a large one. Needs Linux.

    python benchmarks/features.py [INPUT...] [--small] [--cpu]

The inputs are the five kinds, and tumour records that are `wide` or have `long` notes. All are simulated. Pages and the
API are called through Django's test client on SQLite, and jobs run in the same process, so a time leaves out the
network and the queue. The small size goes first, so its times include loading libraries and templates. The next month
of the four other kinds, and what only repeats a ranking or a reading through another interface, are timed only there.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import in_fresh_process, print_table
from scale import start_embedded
from walkthrough.inputs import INPUTS, Files, Input, write_files
from walkthrough.stopwatch import SLOW_SECONDS, Stopwatch


def walk_through(timed: Stopwatch, given: Input, files: Files, *, is_small: bool) -> None:
    """Two months of a source, in the pages and the API."""
    from walkthrough import importing, querying, reviewing
    from walkthrough.first_reads import read_everything
    from walkthrough.own_features import use_own_features
    from walkthrough.team import Team

    team, folder = Team(given.kind, timed), files.truth.parent
    for form, paths in files.other_forms.items() if is_small else ():
        importing.preview_other_form(team, form, paths)
    importing.import_first(team, files)
    reviewing.rank_and_study(team)
    reviewing.work_on_worklist(team)
    querying.send_and_answer(team, folder)
    querying.follow_record(team)
    use_own_features(team, folder)
    reviewing.share_work(team)
    read_everything(team)
    if is_small or given.kind == "records":
        importing.deliver_next_month(team, files)
    importing.give_settings(team)
    importing.delete_last(team)


def measure(name: str, small_only: bool, cpu: bool) -> dict[int, Stopwatch]:
    from walkthrough.without_pages import use_each_once, use_the_others

    given, stopwatches = INPUTS[name], {}
    with tempfile.TemporaryDirectory(prefix="plausibly-features-") as scratch:
        start_embedded(Path(scratch, "data"))
        for size in given.sizes[: 1 if small_only else None]:
            print(f"{name}: {size:,} {given.unit}", file=sys.stderr)
            files, is_small = write_files(given, size, Path(scratch, str(size))), size == given.sizes[0]
            stopwatches[size] = timed = Stopwatch(cpu=cpu)
            use_each_once(timed, given, files)
            if is_small:
                use_the_others(timed, given, files)
            walk_through(timed, given, files, is_small=is_small)
    return stopwatches


def cell(key: tuple[str, str], by_size: dict[int, Stopwatch]) -> str:
    costs = [timed.measured.get(key) for timed in by_size.values()]
    if not any(costs):
        return ""
    seconds = (f"{cost.seconds:.{1 if cost.seconds >= 1 else 2}f}" if cost else "–" for cost in costs)
    return f"{' → '.join(seconds)} ({max(cost.megabytes for cost in costs if cost):,.0f})"


def print_results(results: dict[str, dict[int, Stopwatch]]) -> None:
    sizes = [f"{' → '.join(f'{size:,}' for size in by_size)} {INPUTS[name].unit}" for name, by_size in results.items()]
    keys = dict.fromkeys(key for by_size in results.values() for timed in by_size.values() for key in timed.measured)
    features = list(dict.fromkeys(feature for feature, _ in keys))
    in_order = sorted(keys, key=lambda key: features.index(key[0]))
    print_table(
        ["Seconds, small → large (peak MB)", "Interface", *(f"`{name}`" for name in results)],
        [["Size", "", *sizes], *([*key, *(cell(key, by_size) for by_size in results.values())] for key in in_order)],
    )
    slow = [
        [f"`{request}`", f"`{name}`", f"{seconds:.2f}"]
        for name, by_size in results.items()
        for request, seconds in by_size[max(by_size)].slow_requests.items()
    ]
    print_table([f"Requests over {SLOW_SECONDS} s at the larger size, without downloads", "Input", "Seconds"], slow)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"{', '.join(INPUTS)}; default: all")
    parser.add_argument("--small", action="store_true", help="only the small size")
    parser.add_argument("--cpu", action="store_true", help="CPU seconds for wall time, and two inputs side by side")
    asked = parser.parse_args()
    if unknown := set(asked.inputs) - INPUTS.keys():
        parser.error(f"no such input: {', '.join(unknown)}")
    names = asked.inputs or list(INPUTS)
    with ThreadPoolExecutor(2 if asked.cpu else 1) as threads:
        measured = threads.map(lambda name: in_fresh_process(measure, name, asked.small, asked.cpu), names)
        print_results(dict(zip(names, measured, strict=True)))
