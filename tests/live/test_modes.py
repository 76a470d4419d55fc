"""Three histories like those of the paper's section 5, clicked through by three guests."""

from urllib.parse import urlencode

from tests.live.browsing import new_page

CLICKS = 8


def read(browser, site, topics):
    """Open one item of each topic in turn. Returns the mode and the novelty preference shown."""
    page = new_page(browser, site)
    for topic in topics:
        page.goto(f"/?{urlencode({'category': topic})}")
        with page.expect_event("load"):
            page.locator(".card .title a").first.click()
    page.goto("/insights")
    mode, novelty, _ = page.locator(".figures strong").all_inner_texts()
    page.context.close()
    return mode, int(novelty.rstrip("%"))


def test_novelty_preference_rises_from_focused_to_exploratory(browser, site, page):
    page.goto("/interests")
    tiles = [tile.split("\n") for tile in page.locator(".tile").all_inner_texts()]
    topics = [tile[0] for tile in tiles if int(tile[-1].split()[0]) > CLICKS]
    focused, transitional = [topics[0]] * CLICKS, [topics[0]] * 5 + [topics[1]] * 3
    modes, novelty = zip(
        *(read(browser, site, history) for history in (focused, transitional, topics[:CLICKS])),
        strict=True,
    )
    assert modes == ("Focused", "Switching", "Exploring")
    assert novelty[0] < novelty[1] < novelty[2]
