"""Every page in both themes: axe, the Content-Security-Policy, and other hosts."""

from axe_playwright_python.sync_playwright import Axe

from tests.live.browsing import new_page, sign_up, submit, watch_for_trouble

PLAYABLE = """
from catalog.models import Item
first, second = Item.objects.filter(servable=True, category__name="Space").order_by("-pk")[:2]
Item.objects.filter(pk=first.pk).update(url="https://www.youtube.com/watch?v=abcdefghijk")
Item.objects.filter(pk=second.pk).update(
    thumbnail="https://pictures.example/a.jpg",
    media_url="https://sounds.example/a.mp3",
    media_type="audio/mpeg",
)
print(first.pk, second.pk)
"""
RESTORE = """
from catalog import sample
sample.sample_items().update(thumbnail="", media_url="", media_type="")
sample.load_sample()
"""


def serious_violations(page):
    found = []
    for theme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=theme)
        results = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False} | rules)
        found += [
            (page.url, theme, violation["id"], violation["nodes"][0]["html"])
            for violation in results.response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
    return found


def visit(page, *paths):
    found = []
    for path in paths:
        page.goto(path)
        found += serious_violations(page)
    return found


def test_every_page_is_accessible_and_keeps_to_itself(page, site):
    trouble = watch_for_trouble(page, site)
    found = visit(page, "/accounts/login/", "/accounts/signup/", "/accounts/password/reset/")
    found += visit(page, "/nothing", "/insights", "/?category=nothing")
    sign_up(page)
    found += serious_violations(page)
    page.goto("/settings")
    page.get_by_label("Stop, and let me turn the page").check()
    submit(page, "Apply")

    page.goto("/")
    for number, button in enumerate(("Like", "Like", "Save for later", "Not interested")):
        with page.expect_response("**/react"):
            page.locator(".card").nth(number).get_by_label(button, exact=True).click()
    page.locator(".toolbar summary").click()
    found += serious_violations(page)
    page.locator("#show-shortcuts").click()
    found += serious_violations(page)
    found += visit(page, page.locator(".related").first.get_attribute("href"), "/search?q=moon")
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/", "/saved", "/history", "/insights", "/settings/delete", "/settings"):
        found += visit(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    submit(page, "Create a token")
    found += serious_violations(page) + visit(page, "/accounts/password/change/", "/history/import")
    assert found == []
    assert trouble == []


def test_only_an_items_own_picture_and_player_come_from_elsewhere(browser, site):
    video, audio = site.run("shell", "-v0", "-c", PLAYABLE).split()
    page = new_page(browser, site)
    try:
        trouble = watch_for_trouble(page, site)
        found = visit(page, f"/item/{audio}")
        with page.expect_request("https://sounds.example/*"), page.expect_response("**/played"):
            page.locator("h1").click()  # a page may play sound only once it has been touched
            page.locator("audio").evaluate("audio => void audio.play().catch(() => {})")
        found += visit(page, f"/item/{video}")
        with page.expect_response("**/played"):
            page.locator("iframe").click()
        page.goto("/history")
        assert page.locator(".entries li").count() == 2
    finally:
        page.context.close()
        site.run("shell", "-v0", "-c", RESTORE)
    assert found == []
    assert set(trouble) == {
        "https://pictures.example/a.jpg",
        "https://sounds.example/a.mp3",
        "https://www.youtube-nocookie.com/embed/abcdefghijk",
    }


def test_the_admin_works_under_the_policy_and_fits_a_phone(admin_page, site):
    page = admin_page.context.new_page()
    page.set_viewport_size({"width": 360, "height": 740})
    trouble = watch_for_trouble(page, site)
    for path in ("", "catalog/item/", "catalog/item/add/", "recommender/preview/?strategy=paper"):
        assert page.goto(f"/admin/{path}").ok
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    page.close()
    assert trouble == []
