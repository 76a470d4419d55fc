import pytest

from tests.sources.server import running


@pytest.fixture
def server(settings):
    settings.FETCH_PRIVATE_ADDRESSES = True
    with running() as server:
        yield server
