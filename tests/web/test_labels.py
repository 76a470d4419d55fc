"""Automatic categories, tags and languages."""

import time
from dataclasses import replace

import pytest

from benchmarks import labels
from catalog import embed, ingest
from catalog.events import add_events
from catalog.formats.items import parse_items
from catalog.formats.records import EventRecord
from catalog.labels.categories import TOPICS, Topics
from catalog.labels.keywords import extract_keywords
from catalog.labels.language import detect_language
from catalog.models import Category, Item
from catalog.outcome import Outcome
from recommender import indexing, refits
from recommender.indexing import space, tasks, texts
from recommender.management.importing import embed_everything
from recommender.models import Profile
from tests.web.bare import add, edit, item, record

BREAD = record(
    "bread",
    "How to bake sourdough bread",
    description="A simple recipe for a crusty sourdough loaf, with flour, water and a starter.",
)
KITCHEN = [
    record(f"k{n}", title, category="Kitchen")
    for n, title in enumerate(["Baking a rye loaf", "Tomato soup recipe", "Roast chicken dinner"])
]
MATCH = record("match", "Late goal wins the football cup final")


def test_a_bare_item_gets_every_label_marked_as_automatic():
    add(BREAD)
    bread = item("bread")
    assert (bread.category.name, bread.tags[0], bread.language) == (
        "Food and Drink",
        "sourdough",
        "en",
    )
    assert bread.category_is_automatic and bread.tags_are_automatic and bread.language_is_automatic
    assert bread.servable


@pytest.mark.parametrize("rows", [[BREAD, MATCH, *KITCHEN], [*KITCHEN, BREAD, MATCH]])
def test_the_sites_categories_are_used_only_where_they_fit(rows, monkeypatch):
    monkeypatch.setattr(texts, "BATCH", 2)
    add(*rows)
    assert item("bread").category.name == "Kitchen"
    assert item("match").category.name == "Sport and Games"


def test_automatic_categories_follow_examples_that_come_later():
    add(BREAD)
    add(*KITCHEN)
    assert item("bread").category.name == "Kitchen"


@pytest.mark.parametrize("kind", ["private", "automatic", "sample", "removed", "placeholder"])
def test_what_teaches_nothing(kind, reader):
    prefix = "sample:" if kind == "sample" else ""
    name = "Uncategorized" if kind == "placeholder" else "Kitchen"
    rows = [replace(row, id=prefix + row.id, category=name) for row in KITCHEN]
    add(*rows, owner=reader if kind == "private" else None)
    kitchen = Item.with_private.filter(category__name=name)
    kitchen.update(category_is_automatic=kind == "automatic", removed=kind == "removed")
    add(BREAD)
    assert item("bread").category.name == "Food and Drink"


def test_importing_again_changes_nothing(django_assert_num_queries):
    add(BREAD, *KITCHEN)
    before = list(Item.objects.order_by("id").values())
    with django_assert_num_queries(0):  # not even a transaction
        outcome = add(BREAD, *KITCHEN, embed=False)
    assert (outcome.unchanged, indexing.waiting()) == (4, 0)
    assert list(Item.objects.order_by("id").values()) == before


def test_a_files_labels_win_and_emptying_them_brings_automatic_ones_back():
    add(BREAD)
    add(replace(BREAD, category="Mine", tags=("x",), language="de-AT"))
    given = item("bread")
    assert (given.category.name, given.tags, given.language) == ("Mine", ["x"], "de")
    assert not (given.category_is_automatic or given.tags_are_automatic)
    add(BREAD)
    assert (item("bread").category.name, item("bread").language) == ("Food and Drink", "en")


def test_automatic_labels_follow_the_text():
    add(BREAD)
    add(replace(MATCH, id="bread", given=BREAD.given))
    assert item("bread").category.name == "Sport and Games"
    assert "football" in item("bread").tags and "sourdough" not in item("bread").tags


@pytest.mark.parametrize("tags", [["mine"], []])
def test_an_editors_choice_stays(tags):
    add(BREAD, feed="a")
    art = Category.objects.get(name="Art")
    edit("bread", category=art, tags=tags, language="")
    add(replace(BREAD, title="Sourdough bread at home"))
    add(replace(BREAD, category="Kitchen", tags=("feed",), language="en"), feed="a")
    add(*KITCHEN)
    bread = item("bread")
    assert (bread.category, bread.tags, bread.language) == (art, tags, "")
    assert not (bread.category_is_automatic or bread.tags_are_automatic)


def test_a_bulk_edit_is_an_editors_choice():
    add(BREAD)
    ingest.edit_items(Item.objects.filter(key="bread"), category=Category.objects.get(name="Art"))
    add(BREAD, *KITCHEN)
    assert (item("bread").category.name, item("bread").tags_are_automatic) == ("Art", True)


def test_a_browsers_line_ends_are_no_edit():
    add(record("x", "Title", description="One\nTwo"))
    edit("x", description="One\r\nTwo")
    assert (item("x").description, item("x").edited, indexing.waiting()) == ("One\nTwo", [], 0)


def test_a_history_goes_first_reveals_nothing_and_is_refitted(reader, monkeypatch):
    add(record("private", "Prayer and the Bible in church"), owner=reader, embed=False)
    add(*KITCHEN, embed=False)
    add_events([EventRecord(1, "", "private", time.time(), "watch")], Outcome(), reader.pk)
    refits.refit(reader.pk)
    monkeypatch.setattr(texts, "BATCH", 1)
    assert [text.pk for text in texts.next_batch([])] == [item("private").pk]
    indexing.embed_waiting()
    assert (item("private").category.name, item("private").servable) == ("Religion", False)
    assert set(TOPICS) <= set(Category.objects.values_list("name", flat=True))
    profile = Profile.objects.get()
    assert profile.refit_due_at and profile.history_version > profile.fitted_version


def test_a_load_of_many_batches_ends_labelled_and_indexed(monkeypatch):
    dropped = []
    monkeypatch.setattr(texts, "BATCH", 4)
    monkeypatch.setattr(indexing, "BATCH", 4)
    monkeypatch.setattr(
        space, "drop_index_for_a_first_load", lambda: dropped.append(space.drop_index())
    )
    add(*(record(f"n{n}", f"Football match number {n}") for n in range(19)))
    assert Item.objects.filter(category_is_automatic=True, servable=True).count() == 19
    assert dropped and space.has_index()


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("Why the river floods every spring and what the town is doing about it", "en"),
        ("Warum die Mieten in den großen Städten immer weiter steigen", "de"),
        ("Pourquoi les abeilles disparaissent de nos campagnes", "fr"),
        ("Cómo preparar una tortilla de patatas en casa", "es"),
        ("Почему зимой дни становятся короче", "ru"),
        ("東京で一番おいしいラーメンを食べに行きました", "ja"),
        *((title, "") for title in ("Die Hard", "Rio de Janeiro", "Homo erectus", "2024", "🙂")),
        ("BTS (방탄소년단) 'DNA' Official Teaser Video", ""),
        ("https://example.org/un/lien/vers/une/page/qui/est/en/francais", ""),
    ],
)
def test_language(title, language):
    assert detect_language(title, "") == language


def test_keywords_keep_names_and_leave_out_filler():
    text = "Scientists in New Zealand watch the volcanoes. Subscribe at https://example.org/channel"
    assert set(extract_keywords("The Volcano", text, "en")) == {
        *("volcano", "new zealand", "scientists", "watch")
    }
    assert extract_keywords("Die Mieten und die Städte", "", "de") == ["mieten", "städte"]


def test_accuracy_on_real_videos(shared_data):
    items = labels.load(shared_data / "youtube-trending" / "items.csv")[:800]
    vectors = embed.encode([item.title for item in items])
    taught, _, topics, largest = labels.accuracies(items, vectors, Topics(embed.encode)).values()
    assert taught > topics > largest + 0.1


@pytest.mark.parametrize("check", [embed_everything, tasks.reconsider_categories])
def test_automatic_categories_follow_examples_that_needed_no_embedding(check):
    add(BREAD, *(replace(row, category=None) for row in KITCHEN))
    kitchen = Category.objects.create(name="Kitchen")
    ingest.edit_items(Item.objects.filter(key__in=[row.id for row in KITCHEN]), category=kitchen)
    check()
    indexing.embed_waiting()
    assert item("bread").category == kitchen


def test_an_empty_language_cell_makes_the_language_automatic():
    row = {"id": "bread", "title": BREAD.title, "description": BREAD.description}
    for cell, stored in (("fr", "fr"), ("", "en")):
        add(*parse_items([row | {"language": cell}]))
        assert item("bread").language == stored
