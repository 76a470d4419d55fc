import pytest

from tests.local.site import Site

FILL = """
from accounts.models import User
from catalog.models import Category, Embedding, Event, Item
user = User.objects.create_user("reader@example.org", "x")
item = Item.objects.create(key="é/1", title="Tides", category=Category.objects.create(name="Sea"))
Embedding.objects.create(item=item, vector=[0.5] * 384)
Event.objects.create(user=user, item=item, timestamp="2024-01-01T00:00Z")
"""
EVERYTHING = """
from django.apps import apps
from django.conf import settings
print(settings.SECRET_KEY)
for model in apps.get_models():
    print(model, list(model._base_manager.order_by("pk").values_list()))
"""
ONE_MORE = """
from catalog.models import Event
from recommender.models import Profile
Event.objects.create(user_id=1, item_id=1, timestamp="2025-01-01T00:00Z")
print(Profile.objects.get().history_version)
"""


def shell(site, code):
    return site.run("shell", "-v0", "-c", code)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("backup") / "home")
    shell(site, FILL)
    site.backup = site.home.parent / "site.backup"
    site.run("backup", site.backup)
    site.contents = shell(site, EVERYTHING)
    return site


def test_a_fresh_home_gets_everything_back(original, tmp_path):
    assert original.backup.stat().st_mode & 0o077 == 0
    fresh = Site(tmp_path / "home")
    restoring = fresh.attempt("restore", original.backup)
    assert (restoring.returncode, "NOTICE" in restoring.stderr) == (0, False)
    assert shell(fresh, EVERYTHING) == original.contents
    assert shell(fresh, ONE_MORE).strip() == "2"  # the sequences and triggers came too


def test_a_site_is_not_lost_to_a_slip_or_a_bad_file(original, tmp_path):
    assert "--overwrite" in original.attempt("restore", original.backup).stderr
    whole = original.backup.read_bytes()
    files = {
        "Nothing was changed": whole[:-200],
        "not a semfeed backup": b"id,title\n",
        "newer semfeed": whole.replace(b"0001_initial", b"0099_unknown", 1),
    }
    for message, content in files.items():
        (tmp_path / "bad").write_bytes(content)
        assert message in original.attempt("restore", tmp_path / "bad", "--overwrite").stderr
    assert shell(original, EVERYTHING) == original.contents
