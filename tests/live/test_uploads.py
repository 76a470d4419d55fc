"""Uploads in a browser with scripts off, and real workers."""

from playwright.sync_api import expect

from tests.formats.histories import sample, zipped
from tests.live.browsing import PASSWORD, new_page

PATIENCE = 120_000  # milliseconds


def as_file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_reader_uploads_a_history(browser, site):
    page = new_page(browser, site, java_script_enabled=False)
    page.goto("/accounts/signup/?next=/history/import")
    page.fill("[name=email]", "historian@example.org")
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.press("[name=password2]", "Enter")
    export = zipped({"Takeout/history.html": sample("en-GB.html")})
    page.set_input_files("[name=file]", as_file("takeout.zip", export))
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("times are in BST")).to_be_visible(timeout=PATIENCE)
    page.select_option("[name=timezone]", "Europe/London")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row", name="Watches added 5")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text("still learning")).to_be_hidden(timeout=PATIENCE)
    page.context.close()


def test_an_editor_uploads_items_and_downloads_them(admin_page):
    page = admin_page
    page.goto("/admin/catalog/upload/")
    page.get_by_role("link", name="Upload items").click()
    page.set_input_files("[name=file]", as_file("items.csv", b"id;name\nup1;Tea ceremonies\nup2;"))
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_role("button", name="Import 1 row").click(timeout=PATIENCE)
    expect(page.get_by_text("1 added, 0 updated")).to_be_visible(timeout=PATIENCE)
    assert '"up1","Tea ceremonies"' in page.request.get("/admin/catalog/upload/items.csv").text()
