from playwright.sync_api import expect

from tests.live.browsing import new_page

DASHBOARD = "/admin/recommender/dashboard/"


def reload_until(page, is_done):
    for _ in range(240):
        if is_done(page.locator("#content").inner_text()):
            return
        page.wait_for_timeout(500)
        page.reload()
    raise AssertionError(page.locator("#content").inner_text())


def test_workers_count_pages_and_run_a_replay(admin_page, page):
    page.goto("/")
    admin_page.goto(DASHBOARD)
    admin_page.get_by_role("button", name="Run evaluate").click()
    expect(admin_page.locator("#replays li")).to_have_count(1)
    reload_until(admin_page, lambda text: "Spread of λ" in text and "Check again" not in text)
    assert "failed" not in admin_page.locator("#replays li").inner_text()


def test_a_participant_needs_no_javascript(admin_page, browser, site):
    admin_page.goto("/admin/recommender/comparison/add/")
    admin_page.fill("[name=name]", "Study")
    admin_page.click("[name=_save]")
    participant = new_page(browser, site, java_script_enabled=False)
    participant.goto(admin_page.locator(".findings a").inner_text())
    participant.get_by_role("button", name="Start").click()
    for _ in range(9):
        participant.get_by_role("button", name="I prefer list 1").click()
    expect(participant.locator("h1")).to_have_text("Thank you")
    participant.context.close()
    admin_page.reload()
    expect(admin_page.locator(".findings")).to_contain_text("chosen 100% of the time")
