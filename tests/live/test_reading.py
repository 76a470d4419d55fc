"""The feed in Chromium."""

from playwright.sync_api import expect

from tests.live.browsing import (
    PASSWORD,
    card_categories,
    card_ids,
    new_page,
    scroll_to,
    sign_up,
    submit,
    watch_for_trouble,
)

expect.set_options(timeout=30_000)


def open_first(page):
    page.locator(".card .title a").first.click()
    expect(page).to_have_title("Elsewhere")


def test_from_guest_to_account_to_deletion(page):
    page.goto("/")
    title = page.locator(".card .title").first.inner_text()
    open_first(page)
    email = sign_up(page)
    interests = page.locator(".tile strong").all_inner_texts()[:3]
    for tile in page.locator(".tile").all()[:3]:
        tile.click()
    submit(page, "Show my feed")
    assert set(interests) <= set(card_categories(page))

    page.get_by_role("navigation", name="Main").get_by_text("History").click()
    expect(page.locator(".entries .name")).to_have_text([title])
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Removed from your history")).to_be_focused()

    page.get_by_role("navigation", name="Main").get_by_text("Settings").click()
    page.get_by_role("link", name="Delete my account").click()
    page.get_by_label("Your password").fill(PASSWORD)
    submit(page, "Delete everything")
    expect(page.get_by_text("stored about you is deleted")).to_be_visible()
    page.goto("/accounts/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    submit(page, "Sign in")
    expect(page.get_by_text("not correct")).to_be_visible()


def test_a_long_scroll_repeats_nothing_and_back_returns_to_its_place(page, site):
    trouble = watch_for_trouble(page, site)
    page.goto("/")
    for count in (40, 120, 200):
        scroll_to(page, count)
        like = page.locator(".card").nth(count - 5).get_by_role("button", name="Like", exact=True)
        like.click()
        expect(like).to_have_attribute("aria-pressed", "true")
    card = page.locator(".card").nth(100)
    card.scroll_into_view_if_needed()
    ids, place = card_ids(page), card.bounding_box()
    assert len(set(ids)) == len(ids) >= 200

    # A locator's click would first scroll a little, to show the link's whole scroll margin.
    page.mouse.dblclick(place["x"] + 50, place["y"] + 50)
    expect(page).to_have_title("Elsewhere")
    page.go_back()
    assert card_ids(page)[: len(ids)] == ids
    expect(card).to_be_in_viewport()
    assert card.bounding_box() == place
    expect(page.locator("[value=unlike]")).to_have_count(3)
    page.goto("/history?kind=1")
    expect(page.locator(".entries li")).to_have_count(1)
    assert trouble == []


def test_back_returns_to_the_first_page_of_a_later_visit(page):
    page.goto("/saved")
    page.get_by_role("link", name="Feed", exact=True).click()
    page.wait_for_url("**/?cursor=*")
    ids = card_ids(page)[:12]
    open_first(page)
    page.go_back()
    assert card_ids(page)[:12] == ids


def test_feedback_and_undo_move_nothing(page):
    page.goto("/")
    card, below = page.locator(".card").first, page.locator(".card").nth(8)
    place = below.evaluate("card => card.offsetTop")
    card.get_by_role("button", name="Not interested").click()
    expect(card.get_by_role("button", name="Undo")).to_be_focused()
    expect(card.locator(".title")).to_be_hidden()
    assert below.evaluate("card => card.offsetTop") == place
    card.get_by_role("button", name="Undo").click()

    category = card.locator(".meta b").inner_text()
    card.locator("summary").click()
    card.get_by_role("button", name=f"Mute {category}").click()
    expect(card).to_contain_text(f"{category} is muted")
    loaded = page.locator(".card").count()
    scroll_to(page, loaded + 48)
    assert category not in card_categories(page)[loaded + 12 :]
    card.get_by_role("button", name="Undo").click()
    expect(card.locator(".title")).to_be_visible()


def test_the_dial_overrides_the_mode(page):
    page.goto("/?category=Space")
    open_first(page)
    page.goto("/")
    expect(page.locator(".mode")).to_contain_text("Focused")
    for stop, novel in (("Stay on topic", 0), ("Surprise me", 12)):
        submit(page, stop)
        expect(page.locator(".dial [aria-pressed=true]")).to_have_text(stop)
        assert page.locator(".card:nth-child(-n+12) .badge").count() == novel
    submit(page, "Automatic")
    assert page.locator(".card:nth-child(-n+12) .badge").count() < 12


def test_a_scroll_that_fails_says_so_and_can_go_on(page):
    page.route("**/*above=*", lambda route: route.abort())
    page.goto("/")
    page.locator(".pager [rel=next]").scroll_into_view_if_needed()
    expect(page.get_by_text("did not load")).to_be_visible()
    page.unroute("**/*above=*")
    page.get_by_role("link", name="Next page").click()
    expect(page.locator(".card").nth(23)).to_be_attached()


def test_the_keyboard_is_enough(page):
    page.goto("/")
    second = page.locator(".card").nth(1)
    title = second.locator(".title").inner_text()
    for key in "jjjk":
        page.keyboard.press(key)
    expect(second.locator(".title a")).to_be_focused()
    for key, then in (("s", "unsave"), ("x", "undislike"), ("u", "like"), ("l", "unlike")):
        page.keyboard.press(key)
        expect(second.locator(f"form:not(.htmx-settling) [value={then}]")).to_be_visible()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("gs")
    expect(page.locator(".card .title")).to_have_text([title])
    page.wait_for_load_state()
    page.keyboard.type("/black holes\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Results for “black holes”")


def test_an_items_page_takes_a_double_click_once_and_opens_by_key_again(page):
    page.goto("/")
    address = page.locator(".related").first.get_attribute("href")
    open_first(page)
    page.goto(address)
    like = page.locator(".item").get_by_role("button", name="Like", exact=True)
    like.click()
    expect(page.locator(".item form:not(.htmx-settling) [value=unlike]")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.press("s")  # its answer comes after that of any click before it
    expect(page.locator(".item [value=unsave]")).to_be_visible()
    assert like.get_attribute("aria-pressed") == "true"
    page.keyboard.press("o")
    expect(page).to_have_title("Elsewhere")


def test_paging_and_feedback_with_javascript_off(browser, site):
    page = new_page(browser, site, java_script_enabled=False)
    page.goto("/")
    first = card_ids(page)
    page.get_by_role("link", name="Next page").click()
    expect(page.get_by_role("link", name="Previous page")).to_be_visible()
    second = card_ids(page)
    assert len({*first, *second}) == 24
    page.get_by_role("button", name="Not interested").first.click()
    submit(page, "Undo")
    assert card_ids(page) == second
    page.get_by_role("link", name="Previous page").click()
    expect(page.get_by_role("link", name="Previous page")).to_be_hidden()
    assert card_ids(page) == first
    submit(page, "Surprise me")
    expect(page.locator(".dial [aria-pressed=true]")).to_have_text("Surprise me")
    page.context.close()


def test_a_refused_reaction_says_why(page):
    page.goto("/")
    page.route("**/react", lambda route: route.fulfill(status=429, body="Too <b>many</b>."))
    page.locator(".card").first.get_by_role("button", name="Like", exact=True).click()
    expect(page.locator("#toast")).to_have_text("Too <b>many</b>.")
