ADMIN = "admin@example.org"
PASSWORD = "a long test phrase"


def new_page(browser, site, **options):
    """A tab whose requests to other hosts are answered here and never leave the machine."""
    context = browser.new_context(base_url=site.url, **options)
    context.route(
        lambda url: not url.startswith(site.url),
        lambda route: route.fulfill(content_type="text/html", body="<title>Elsewhere</title>"),
    )
    return context.new_page()
