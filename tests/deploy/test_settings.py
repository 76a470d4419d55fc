import logging
import subprocess
import sys
from types import SimpleNamespace

import pytest

from semfeed.logs import Discreet
from tests.local.site import Site, site_env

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


def test_the_web_process_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-c", SAYS_WHAT_IT_LOADED]
    assert subprocess.check_output(command, env=site_env(tmp_path), text=True).strip() == ""


def test_logs_hold_neither_tokens_nor_rows():
    request = SimpleNamespace(path="/setup/abc", resolver_match=SimpleNamespace(route="setup/<t>"))
    message = "Error: /setup/abc\nDETAIL:  Key (user, item)=(1, 2) exists."
    record = logging.makeLogRecord({"msg": message, "request": request})
    assert Discreet().format(record) == "Error: /setup/<t>\nDETAIL: (withheld)"
