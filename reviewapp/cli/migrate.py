import argparse

from reviewapp.backup.upgrading import migrate
from reviewapp.cli.folder import add_data_dir, require_connection
from reviewapp.cli.link import public_address
from reviewapp.collector import loading
from reviewapp.startup import start_django

FIRST_ADMIN = "Make the first admin with this link, which works once:"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data_dir)
    from reviewapp.accounts.services.links import first_admin_link

    prepare()
    print("The database is up to date.")
    if path := first_admin_link():
        print(FIRST_ADMIN, public_address() + path, sep="\n  ")


@loading()
def prepare() -> None:
    from reviewapp.jobs.broker import create_queues

    require_connection()
    migrate()
    create_queues()
