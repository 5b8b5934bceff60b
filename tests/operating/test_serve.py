"""The commands, as real processes."""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path
from string import Template

import pytest
import requests

from reviewapp.cli import folder, main
from tests.accounts.signing_in import PASSWORD
from tests.pipeline import simulated
from tests.running import PLAUSIBLY, SERVICES, outside_container, plain_environment, running_product, wait_until

API_MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def plausibly(*words):
    return subprocess.run([*PLAUSIBLY, *map(str, words)], env=plain_environment(), capture_output=True, text=True)


def choose_password(link, **fields):
    browser = requests.Session()
    browser.get(link)
    form = {"password": PASSWORD, "repeated": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    browser.post(link, form | fields).raise_for_status()
    return browser


def running_processes():
    """Each process's parent, by its id."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True, check=True)
    rows = (line.split() for line in listing.stdout.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def two_workers(product, without=None):
    children = {pid for pid, parent in running_processes().items() if parent == product.processes[0].pid}
    return children if len(children - {without}) == 2 else None


def test_an_admin_goes_from_the_first_link_to_the_manuals_study_and_gets_back_in(product, tmp_path):
    admin = choose_password(product.link, username="first")
    assert {"admin", "analyst"} <= set(admin.get(f"{product.address}/api/me/").json()["roles"])
    assert requests.get(product.link).status_code == 410
    assert admin.get(f"{product.address}/static/app.css").ok
    run_the_manuals_examples(product, new_token(admin, product.address), tmp_path / "extract.csv")

    again = choose_password(product.run(*PLAUSIBLY, "link", "first").strip())
    assert [each.get(f"{product.address}/api/me/").status_code for each in (again, admin)] == [200, 401]
    pass_health_checks(product)
    assert not any(path.stat().st_mode & 0o077 for path in [product.data_dir, *product.data_dir.rglob("*")])
    assert "ERROR" not in product.log


def new_token(browser, address):
    form = {"name": "example", "days": 1, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    return re.search(r">([0-9a-f]{64})<", browser.post(f"{address}/accounts/tokens/", form).text)[1]


def run_the_manuals_examples(product, token, file):
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", API_MANUAL.read_text(), re.DOTALL))
    product.environment |= {"ADDRESS": product.address, "TOKEN": token}
    _curl, _option, header, address = shlex.split(Template(examples["sh"]).substitute(product.environment))
    assert requests.get(address, headers=dict([header.split(": ")])).json()["username"] == "first"
    simulated()[0].to_csv(file, index=False)
    printed = product.run(sys.executable, "-c", examples["python"], file)
    assert 100 < int(printed.removesuffix(" verdicts wanted\n")) <= 200


def pass_health_checks(product):
    for service in ("web", "worker", "short-worker"):
        _cmd, *words = SERVICES[service]["healthcheck"]["test"]
        check = outside_container([word.replace("http://127.0.0.1:8000", product.address) for word in words])
        wait_until(lambda check=check: subprocess.run(check, env=product.environment).returncode == 0)


def test_serve_replaces_a_dead_worker_and_stops_cleanly_and_no_worker_outlives_it():
    with running_product("serve") as product:
        dead = wait_until(lambda: two_workers(product)).pop()
        os.kill(dead, signal.SIGKILL)
        workers = wait_until(lambda: two_workers(product, without=dead))
        server = product.processes.pop()
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0
        assert not workers & set(running_processes())
        assert product.log.endswith("Stopped.\n")

        product.start(*server.args)
        workers = wait_until(lambda: two_workers(product))
        product.processes[0].kill()
        assert wait_until(lambda: not workers & set(running_processes()))


def test_a_folder_serves_one_process_at_a_time(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(folder, "STOPPING_SECONDS", 0)
    with folder.sole_use(tmp_path):
        assert main(["serve", "--port", "0", "--data-dir", str(tmp_path)]) == 2
    assert "already running" in capsys.readouterr().err


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = plausibly("serve", "--port", taken.getsockname()[1], "--data-dir", tmp_path)
    assert (done.returncode, "is in use" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("command", "file", "refusal"),
    [
        ("demo", "plausibly.sqlite3", "not the demo’s"),
        ("demo", "files", "not the demo’s"),
        ("serve", "demo-mark", "holds the demo"),
    ],
)
def test_the_demo_and_real_data_never_share_a_folder(tmp_path, command, file, refusal):
    (tmp_path / file).write_text("kept")
    assert refusal in plausibly(command, "--port", 0, "--data-dir", tmp_path).stderr
    assert (tmp_path / file).read_text() == "kept"


def test_a_worker_on_the_wrong_folder_says_so(tmp_path):
    assert "is empty. Check --data-dir" in plausibly("worker", "--data-dir", tmp_path).stderr


def test_a_data_folder_may_have_any_name(tmp_path):
    odd = tmp_path / "Daten für 100%41; #1?"
    assert "first admin" in plausibly("migrate", "--data-dir", odd).stdout
    assert (list(tmp_path.iterdir()), (odd / "broker.sqlite3").exists()) == ([odd], True)
