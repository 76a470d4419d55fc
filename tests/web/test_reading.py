"""Feedback, steering and the lists, through the site's forms."""

import psycopg
import pytest

from catalog.embed import DIMENSIONS
from catalog.models import Category, Embedding, Event, Item, Source
from recommender import cache, feedback
from tests.web.reading import front_page, links, next_address, react, shown


@pytest.fixture
def statements(monkeypatch):
    """All that is sent to PostgreSQL, by the ORM or not."""
    sent, execute = [], psycopg.Cursor.execute

    def counted(cursor, statement, *args, **options):
        sent.append(statement)
        return execute(cursor, statement, *args, **options)

    monkeypatch.setattr(psycopg.Cursor, "execute", counted)
    return sent


def test_shown_opened_and_liked_are_separate_and_each_can_be_undone(client, reader):
    item = shown(front_page(client))[0]
    assert not Event.objects.exists()
    assert 'value="unlike"' in react(client, item, "like").text
    assert Event.objects.get().type == Event.Type.LIKE
    assert "Undo" in react(client, item, "dislike").text
    assert Event.objects.get().type == Event.Type.DISLIKE
    react(client, item, "undislike")
    assert not Event.objects.exists()
    react(client, item, "save")
    react(client, item, "mute_category")
    assert shown(client.get("/saved")) == [item]
    assert "is muted" not in client.get("/saved").text
    assert "is muted" not in react(client, item, "unsave").text
    assert shown(client.get("/saved")) == []


@pytest.mark.parametrize("kind", ["category", "source"])
def test_a_mute_holds_from_the_next_page_until_it_is_undone(client, reader, kind):
    space = Item.objects.filter(category__name="Space")
    space.update(source=Source.objects.create(url="http://example.org/feed", title="Sky"))
    page = front_page(client, category="space")
    react(client, space[0], f"mute_{kind}")
    following = client.get(next_address(page))
    assert shown(following) == []
    assert "Nothing matches" in following.text
    assert "Unmute S" in client.get("/settings").text
    client.post("/settings/unmute", {kind: getattr(space[0], f"{kind}_id")})
    assert {item.category.name for item in shown(front_page(client, category="Space"))} == {"Space"}


def test_language_and_shorts_filters(client):
    pks = list(Item.objects.values_list("pk", flat=True))
    Item.objects.update(language="en")
    Item.objects.filter(pk__in=pks[::2]).update(language="de")
    Item.objects.filter(pk__in=pks[::3]).update(is_short=True)
    assert "German" in front_page(client).text
    page = client.post("/filters", {"languages": ["de", "xx"], "hide_shorts": "on"}, follow=True)
    assert {(item.language, item.is_short) for item in shown(page)} == {("de", False)}


def test_pages_in_place_of_a_scroll(client):
    assert "hx-get" in front_page(client).text
    assert "hx-get" not in client.post("/filters", {"paging": "pages"}, follow=True).text


@pytest.mark.parametrize(
    ("fields", "player"),
    [
        ({"key": "youtube:abcdefghijk"}, "youtube-nocookie.com/embed/abcdefghijk"),
        ({"url": "https://www.youtube.com/watch?t=3&v=abc-efghij_"}, "/embed/abc-efghij_"),
        ({"media_url": "https://example.org/a.mp3", "media_type": "audio/mpeg"}, "<audio"),
        ({"media_url": "https://example.org/a.mp4", "media_type": "video/mp4"}, "<video"),
    ],
)
def test_an_item_page_has_its_player_and_neighbours(client, reader, fields, player):
    item = Item.objects.get(key="sample:black-hole")
    Item.objects.filter(pk=item.pk).update(**fields)
    page = client.get(f"/open/{item.pk}", follow=True)
    assert player in page.text
    assert shown(page)[0].category.name == "Space"
    assert not Event.objects.exists()


def test_search_pages_through_its_matches(client, monkeypatch):
    assert shown(client.get("/search?q=black holes"))[0].key == "sample:black-hole"
    assert "Nothing found" in client.get("/search?q=zzzz").text
    everything = shown(client.get("/search?q=ocean"))
    monkeypatch.setattr("recommender.views.lists.PER_PAGE", 2)
    second = client.get("/search" + next_address(client.get("/search?q=ocean")))
    assert shown(second) == everything[2:4]


def test_the_best_match_is_found_after_thousands_of_others(client):
    category = Category.objects.first()
    items = Item.objects.bulk_create(
        Item(key=str(n), title=str(n), category=category) for n in range(2100)
    )
    Item.objects.update(embedded=True)
    words = ["zebra:9"] * 2099 + ["zebra:1A"]  # the last has it in its title
    Embedding.objects.bulk_create(
        # Private keeps them out of the vector index, which this test would wait for.
        Embedding(item=item, vector=[1] * DIMENSIONS, words=text, private=True)
        for item, text in zip(items, words, strict=True)
    )
    assert shown(client.get("/search?q=zebra"))[0] == items[-1]


def test_too_many_interests_are_refused(client, monkeypatch):
    monkeypatch.setattr("recommender.views.steering.MOST_INTERESTS", 2)
    picked = list(Category.objects.exclude(name="").values_list("pk", flat=True)[:3])
    response = client.post("/interests", {"interests": picked})
    assert "keep to 2" in response.text
    assert response.text.count(" checked><strong>") == 3


def test_a_feed_page_takes_a_fixed_number_of_queries(client, reader, statements):
    def cost(address, **options):
        statements.clear()
        response = client.get(address, **options)
        return len(statements), response

    for history in (1, 40):
        for item in Item.objects.order_by("shuffle")[:history]:
            feedback.record_opening(reader.pk, item)
        page = front_page(client)
        cache.client().flushdb()  # the dearest case: the page has to be built
        built, page = cost(next_address(page))
        assert 12 < built <= 24

    for _ in range(8):
        address = next_address(page)
        page = client.get(address)
    (short, _), (long, everything) = cost(f"{address}&above=1"), cost(f"{address}&above=9")
    assert len(links(everything)) == 120
    assert short == long <= 12
