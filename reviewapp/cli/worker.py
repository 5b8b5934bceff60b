import argparse
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from reviewapp.cli.folder import add_data_dir, require_tables
from reviewapp.startup import start_django
from scoring.messages import InputError

QUEUES = ["short", "long"]
GRACE_SECONDS = 3
SIGN_OF_LIFE_SECONDS = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)
    parser.add_argument("--queue", choices=QUEUES, help="take only this queue's jobs (default: both)")
    parser.add_argument(
        "--concurrency", type=int, choices=range(1, 65), default=1, metavar="N", help="jobs at once (default: 1)"
    )
    parser.add_argument("--check", action="store_true", help="start nothing; fail unless a worker serves the queue")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    if args.supervised:
        threading.Thread(target=_end_with_supervisor, daemon=True).start()
        threading.Thread(target=_give_signs_of_life, daemon=True).start()
    start_django(args.data_dir)
    require_tables()
    queues = [args.queue] if args.queue else QUEUES
    if args.check:
        _check(queues)
        return
    from reviewapp.jobs.worker import run_worker, stopping

    for stop in (signal.SIGINT, signal.SIGTERM):
        # From a thread, since the signal may come while this one holds the event's lock.
        signal.signal(stop, lambda *_: threading.Thread(target=stopping.set).start())
    print(f"Waiting for jobs ({', '.join(queues)}). Stop with Ctrl-C.", flush=True)
    os._exit(0 if run_worker(queues, args.concurrency) else 1)


def _check(queues: list[str]) -> None:
    from reviewapp.jobs.models import Job

    if unserved := [queue for queue in queues if Job(queue=queue).lacks_worker]:
        raise InputError("No worker is running for these jobs: %(queues)s.", queues=unserved)


def _end_with_supervisor() -> None:
    """The supervisor holds the other end of standard input, which closes even if the supervisor is killed."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    # The database keeps the worker waiting. The sweep will find its jobs.
    os._exit(0)


def _give_signs_of_life() -> None:
    """Write a line to the supervisor each second. Unlike the heartbeat, this does not wait for the database."""
    with suppress(OSError):
        while os.write(sys.stdout.fileno(), b"\n"):
            time.sleep(SIGN_OF_LIFE_SECONDS)
