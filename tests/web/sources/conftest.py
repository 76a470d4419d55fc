import pytest

from catalog.models import Source
from catalog.sources.polling import Poller
from tests.sources.conftest import server  # noqa: F401


@pytest.fixture
def poll(server):  # noqa: F811
    """Serves an answer at a path, and polls the source that has that address."""

    def poll(body="", status=200, headers=None, *, path="/feed"):
        source, _ = Source.objects.get_or_create(url=server.serve(path, body, status, headers))
        (report,) = Poller().poll([source])
        return report

    return poll
