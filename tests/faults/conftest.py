import psycopg
import pytest

from tests.local.site import Site


class OpenSite(Site):
    """A site whose private servers the tests can reach."""

    def start(self):
        super().start()
        self.key = self.run("api_key", "faults").strip()
        where = "from semfeed.local.home import socket_dir; print(socket_dir())"
        self.sockets = self.run("shell", "-v0", "-c", where).strip()
        return self

    def ask(self, statement, *parameters):
        """The first value of the first row, if there is one."""
        with psycopg.connect(host=f"{self.sockets}/postgres", user="semfeed") as database:
            row = database.execute(statement, parameters).fetchone()
        return row and row[0]


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with OpenSite(tmp_path_factory.mktemp("f") / "h") as site:
        yield site
