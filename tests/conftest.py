"""Tests run against real private servers, in a home of their own."""

import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from django.conf import settings

from semfeed.local import scratch
from semfeed.local.servers import running

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# Done on import, because pytest may load the conftests below before it calls any hook.
HOME = tempfile.mkdtemp(prefix="semfeed-test-")
scratch.move_into(HOME)
os.environ["DJANGO_SETTINGS_MODULE"] = "semfeed.settings"
assert not settings.configured, "Unset DJANGO_SETTINGS_MODULE, or the tests would use your site."
django.setup()
del os.environ["DJANGO_SETTINGS_MODULE"]  # pytest's other processes must make their own home first


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests share a database or a site, so they run in one process."""
    for item in items:
        folder = item.path.relative_to(Path(__file__).parent).parts[0]
        item.add_marker(pytest.mark.xdist_group(folder))


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this before it creates the test database."""
    with running():
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Real catalogs and logs, which cannot be shipped. docs/evaluation.md names them."""
    if not SHARED_DATA.is_dir():
        pytest.skip(f"needs the data sets in {SHARED_DATA}")
    return SHARED_DATA
