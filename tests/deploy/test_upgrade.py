"""What a released version stored opens, whole, in this one."""

import pytest

from tests.deploy.test_backup import EVERYTHING, FILL, shell
from tests.local.site import Site

# The last migration of each app, in each release.
RELEASES = [{"accounts": "0002", "catalog": "0002", "recommender": "0002"}]
STEP_BACK = """
from pathlib import Path
from django.core.management import call_command
from semfeed.backups import back_up
for app, last in {release}.items():
    call_command("migrate", app, last, verbosity=0)
back_up(Path({backup!r}))
"""
SCHEMA = """
from accounts import sql
print(sql.rows("SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1"))
"""


@pytest.mark.parametrize("release", RELEASES)
def test_an_older_home_and_its_backup_open(release, tmp_path):
    old, fresh, backup = Site(tmp_path / "old"), Site(tmp_path / "fresh"), str(tmp_path / "backup")
    step_back = STEP_BACK.format(release=release, backup=backup)
    stored = shell(old, FILL + EVERYTHING + SCHEMA + step_back)
    assert shell(old, EVERYTHING + SCHEMA) == stored
    fresh.run("restore", backup)
    assert shell(fresh, EVERYTHING + SCHEMA) == stored
