"""Sources on a running site, with a real worker."""

from tests.local.processes import wait_for
from tests.sources.documents import item, opml, rss
from tests.sources.server import running


def test_a_worker_reports_a_refused_address_in_the_admin(admin_page):
    with running() as server:
        listed = opml(f'<outline text="Local" xmlUrl="{server.serve("/", rss(item("Peas")))}"/>')
        admin_page.goto("/admin/catalog/source/")
        admin_page.get_by_role("link", name="Upload OPML").click()
        file = {"name": "feeds.opml", "mimeType": "text/x-opml", "buffer": listed}
        admin_page.set_input_files("[name=file]", file)
        admin_page.get_by_role("button", name="Add sources").click()
        admin_page.wait_for_url("**/source/")
        wait_for(lambda: "is a private address" in admin_page.reload().text(), 60)
    assert server.requests == []
