import re
import ssl
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from runpy import run_path

import pytest

from reviewapp.cli import parser_for
from reviewapp.data_folder import private_folder, secret_key
from scoring.messages import InputError
from tests.running import plain_environment

PACKAGE = Path(__file__).parents[2] / "reviewapp"
MANUAL = (PACKAGE.parent / "docs" / "operating.md").read_text()

BEHIND_TLS = """
from django.core.management import call_command
from django.test import Client
from reviewapp.startup import start_django

start_django()
call_command("check", deploy=True, fail_level="WARNING")
client = Client(headers={"Host": "plausibly.example.org"})
assert client.get("/accounts/").url == "https://plausibly.example.org/accounts/"
assert "max-age" in client.get("/static/app.css", headers={"X-Forwarded-Proto": "https"})["Strict-Transport-Security"]
assert client.get("/healthz", headers={"Host": "127.0.0.1:8000"}).status_code == 200
assert client.get("/healthz", headers={"Host": "other.example.org"}).status_code == 400
"""


def test_the_set_up_behind_tls_passes_djangos_deployment_check(tmp_path):
    variables = {"PLAUSIBLY_DATA_DIR": str(tmp_path), "PLAUSIBLY_URL": "https://plausibly.example.org/"}
    command = [sys.executable, "-c", BEHIND_TLS]
    done = subprocess.run(command, env=plain_environment() | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_folder_that_others_could_read_is_closed(tmp_path):
    tmp_path.chmod(0o755)
    assert stat.S_IMODE(private_folder(tmp_path).stat().st_mode) == 0o700


def test_a_folder_that_everyone_shares_is_refused_and_left_as_it_is(tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(InputError, match="shared"):
        private_folder(tmp_path)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


def test_each_folder_has_one_key_of_its_own_even_if_many_ask_at_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(secret_key, [tmp_path] * 8))
    assert len(key) >= 50
    assert key != secret_key(private_folder(tmp_path / "other"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("PLAUSIBLY_URL", value) for value in ("example.org", "https://example.org/x", "ftp://a.org", "https://")),
        *(("PLAUSIBLY_IDLE_MINUTES", value) for value in ("0", "-5", "half an hour")),
        ("PLAUSIBLY_TIME_ZONE", "Berlin"),
        ("DATABASE_URL", "sqlite:///other.sqlite3"),
        ("DATABASE_URL", "postgres://user:half/secret@127.0.0.1/plausibly"),
        ("REDIS_URL", "amqp://127.0.0.1"),
        ("EMAIL_URL", "consolemail://"),
    ],
)
def test_a_wrong_setting_is_refused_by_name_and_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name) as refusal:
        read_settings()
    assert "secret" not in str(refusal.value)


def read_settings():
    return {
        name: value
        for module in ("application", "deployment", "sign_in")
        for name, value in run_path(PACKAGE / "settings" / f"{module}.py").items()
    }


def test_the_manual_lists_exactly_the_variables_that_are_read():
    code = "".join(path.read_text() for path in PACKAGE.rglob("*.py"))
    read = re.findall(
        r'\b(?:text|required|url|address|whole_number|time_zone|environ\.get)\("([A-Z][A-Z0-9]+_\w+)"', code
    )
    assert set(re.findall(r"^\| `([A-Z0-9_]+)` \|", MANUAL, re.MULTILINE)) == set(read)


def test_the_manuals_sample_values_are_understood(monkeypatch):
    for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "PLAUSIBLY_URL", "PLAUSIBLY_TIME_ZONE"):
        monkeypatch.setenv(name, re.search(rf"^\| `{name}` \|.*?\|.*?`(.*?)`", MANUAL, re.MULTILINE)[1])
    read = read_settings()
    assert (read["DATABASES"]["default"]["NAME"], read["EMAIL_PORT"], read["EMAIL_USE_TLS"]) == ("DATABASE", 587, True)
    assert (read["TIME_ZONE"], read["DEFAULT_FROM_EMAIL"]) == ("Europe/Berlin", "plausibly@plausibly.example.org")


def test_the_manuals_commands_are_understood():
    blocks = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL))
    commands = [line.split() for line in re.findall(r"(?<!\S)plausibly ([^#<>|\n]+)", blocks)]
    assert len(commands) > 5
    for words in commands:
        assert parser_for(words[0]).parse_args(words)


def test_the_certificate_of_redis_is_checked(settings):
    settings.REDIS_URL = "rediss://127.0.0.1:6379"
    with run_path(PACKAGE / "jobs" / "broker.py")["app"].connection_for_write() as connection:
        assert connection.ssl == {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
