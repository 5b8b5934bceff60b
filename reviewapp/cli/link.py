"""The way back in for an admin who has nobody to ask."""

import argparse

from django.conf import settings

from reviewapp.cli.folder import add_data_dir, require_tables
from reviewapp.data_folder import noted_port
from reviewapp.startup import start_django
from scoring.messages import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", metavar="USERNAME")
    parser.add_argument("--reset-totp", action="store_true", help="also remove their authenticator app")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    start_django(args.data_dir)
    require_tables()
    from reviewapp.accounts.models import User
    from reviewapp.accounts.services.links import issue_link
    from reviewapp.accounts.services.totp import reset_totp

    person = User.objects.filter(username__iexact=args.username).first()
    if person is None:
        raise InputError("Nobody has the username %(username)s.", username=args.username)
    link = issue_link(actor=None, person=person)
    if args.reset_totp:
        reset_totp(actor=None, person=person)
    print(public_address() + link.path)


def public_address() -> str:
    return settings.PUBLIC_URL or f"http://127.0.0.1:{noted_port(settings.DATA_DIR)}"
