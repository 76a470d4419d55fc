import logging
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from semfeed.local.home import CHECKOUT
from semfeed.logs import Discreet
from tests.local.site import Site

SAYS_WHAT_IT_LOADED = """
import sys, semfeed.wsgi
print(*{"torch", "sentence_transformers", "sklearn", "scipy", "matplotlib"} & set(sys.modules))
"""


def test_the_deploy_check_is_clean_behind_tls(tmp_path):
    site = Site(tmp_path, SEMFEED_URL="https://feed.example.org")
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize(
    ("name", "value"),
    [("SEMFEED_URL", "example.org"), ("SEMFEED_SIGNUP", "flase"), ("SEMFEED_RATE_KEY", "-1")],
)
def test_a_bad_setting_stops_start_up(tmp_path, name, value):
    assert f"{name} is '{value}'" in Site(tmp_path, **{name: value}).attempt("check").stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/feed"),
        ("REDIS_URL", "hunter2"),
        ("EMAIL_URL", "hunter2"),
        ("EMAIL_URL", "smtp://me:hunter2"),
    ],
)
def test_a_bad_address_is_named_but_not_shown(tmp_path, name, value):
    message = Site(tmp_path, **{name: value}).attempt("check").stderr
    assert message.startswith(f"A setting is wrong: {name} should look like")
    assert "hunter2" not in message


def test_the_table_of_settings_has_every_variable_that_is_read():
    packages = ("semfeed", "accounts", "catalog", "recommender")
    source = "".join(path.read_text() for p in packages for path in (CHECKOUT / p).rglob("*.py"))
    read = re.findall(r'(?:environ\.get|env\.\w+|_flag|_count)\(\s*"([A-Z_]+)"', source)
    listed = re.findall(r"^\| `(\w+)`", (CHECKOUT / "docs/settings.md").read_text(), re.M)
    assert set(read) - {"PATH", "PYTHONPATH"} == set(listed)


def test_the_web_process_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-c", SAYS_WHAT_IT_LOADED]
    assert subprocess.check_output(command, env=Site(tmp_path).env, text=True).strip() == ""


def test_logs_hold_neither_tokens_nor_rows():
    request = SimpleNamespace(path="/setup/abc", resolver_match=SimpleNamespace(route="setup/<t>"))
    message = "Error: /setup/abc\nDETAIL:  Key (user, item)=(1, 2) exists."
    record = logging.makeLogRecord({"msg": message, "request": request})
    assert Discreet().format(record) == "Error: /setup/<t>\nDETAIL: (withheld)"
