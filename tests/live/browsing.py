import re
import uuid

ADMIN = "admin@example.org"
PASSWORD = "a long test phrase"


def new_page(browser, site, **options):
    """A tab whose requests to other hosts are answered here and never leave the machine."""
    context = browser.new_context(base_url=site.url, **options)
    context.route(re.compile(f"^(?!{re.escape(site.url)}/)"), _elsewhere)
    page = context.new_page()
    page.route(f"{site.url}/open/**", _open_item)
    return page


def _elsewhere(route):
    route.fulfill(content_type="text/html", body="<title>Elsewhere</title>")


def _open_item(route):
    """Routes do not see where a redirect leads, so one to another host is stopped here."""
    response = route.fetch(max_redirects=0)
    if response.headers.get("location", "/").startswith("/"):
        route.fulfill(response=response)
    else:
        _elsewhere(route)


def sign_up(page):
    """Returns the new account's email."""
    email = f"reader-{uuid.uuid4().hex[:8]}@example.org"
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("**/interests")
    return email


def card_ids(page):
    return page.locator(".card").evaluate_all("cards => cards.map((card) => card.dataset.id)")


def card_categories(page):
    return page.locator(".card .meta b").all_inner_texts()


def submit(page, button):
    """Press a button that loads a new page."""
    with page.expect_event("load"):
        page.get_by_role("button", name=button, exact=True).click()


def scroll_to(page, count):
    while (loaded := page.locator(".card").count()) < count:
        page.locator(".pager [rel=next]").evaluate("link => link.scrollIntoView()")
        page.locator(".card").nth(loaded).wait_for(state="attached")


def watch_for_trouble(page, site):
    """A list that collects script errors, refusals by the CSP, and requests to other hosts."""
    trouble = []
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("console", lambda m: "Content Security Policy" in m.text and trouble.append(m.text))
    page.on("request", lambda r: r.url.startswith(site.url) or trouble.append(r.url))
    return trouble
