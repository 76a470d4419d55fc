import re
from collections import Counter
from itertools import groupby

import pytest
from django.test import Client

from catalog.models import Item
from recommender.editorial import comparisons
from recommender.models import ServedPage
from recommender.models.comparisons import Answer, Comparison, Participant

ADMIN = "/admin/recommender/comparison/"
DESIGN = {"name": "Study", "strategy_a": "adaptive", "strategy_b": "newest", "is_open": "on"}


@pytest.fixture
def comparison(admin_client):
    admin_client.post(f"{ADMIN}add/", DESIGN)
    return Comparison.objects.get()


def take_part(comparison, choose):
    """Answers every question. `choose` gets it and the place of A's list, and gives a place."""
    client, address, pages = Client(), comparison.get_absolute_url(), []
    page = client.post(address, follow=True)
    while page.context["stage"] == "question":
        question = comparison.questions.get(history=[item.pk for item in page.context["history"]])
        place = [[item.pk for item in each] for each in page.context["lists"]].index(
            question.list_a
        )
        pages.append(page.text)
        choice = {"step": page.context["step"], "list": 1 + choose(question, place)}
        page = client.post(address, choice, follow=True)
    return client, pages


def test_histories_are_focused_transitional_or_exploratory(comparison):
    category = dict(Item.objects.values_list("pk", "category"))
    runs = {"focused": [7], "transitional": [5, 2], "exploratory": [1] * 7}
    questions = comparison.questions.all()
    assert Counter(question.browsing for question in questions) == dict.fromkeys(runs, 3)
    for question in questions:
        found = [len(list(run)) for _, run in groupby(question.history, category.get)]
        assert found == runs[question.browsing]
        assert len(question.list_a) == len(question.list_b) == 10
        assert set(question.history).isdisjoint(question.list_a + question.list_b)
        if question.browsing == "focused":
            assert sum(category[pk] == category[question.history[0]] for pk in question.list_a) >= 4
    assert not ServedPage.objects.exists()


def test_positions_are_balanced_and_the_page_is_blind(comparison):
    pages = [text for _ in range(2) for text in take_part(comparison, lambda *_: 0)[1]]
    answers = Answer.objects.filter(chose_a=True)
    assert set(Counter(answers.values_list("question")).values()) == {1}
    assert sorted(Counter(answers.values_list("participant")).values()) == [4, 5]
    assert comparisons.results(comparison)["all"].share.value == pytest.approx(0.5)
    assert comparisons.share_choosing_first(comparison) == 1
    frames = {
        re.sub(r'<ol>.*?</ol>|value="\w{64}"|\w{64}|\d', "", text, flags=re.S) for text in pages
    }
    assert len(frames) == 1
    assert not re.search("adaptive|newest|Study|focused|novel", frames.pop())


def test_results_by_way_of_browsing(comparison, admin_client):
    take_part(comparison, lambda question, a: a)
    take_part(comparison, lambda question, a: a if question.browsing == "exploratory" else 1 - a)
    take_part(comparison, lambda question, a: 1 - a if question.browsing == "focused" else a)
    response = admin_client.get(f"{ADMIN}{comparison.pk}/change/")
    found = response.context["results"]
    assert [found[name].chose_a for name in found] == [3, 6, 9, 18]
    # The shares 1, 0 and 0 are 1/6 below a half, with the standard deviation √(1/3).
    assert found["focused"].cohens_d == pytest.approx(-(3**0.5) / 6)
    assert "-0.29" in response.text
    assert comparison.token in response.text
    admin_client.post(f"{ADMIN}{comparison.pk}/delete/", {"post": "yes"})
    assert not Answer.objects.exists()


def test_one_answer_counts_and_only_while_it_is_open(comparison):
    address = comparison.get_absolute_url()
    assert Client().get(address).context["stage"] == "welcome"
    assert Client().get(f"{address}x").status_code == 404
    assert not Participant.objects.exists()
    client = Client()
    for body in ({}, {}, {"step": 1, "list": 1}, {"step": 1, "list": 2}, {"step": "x", "list": 1}):
        client.post(address, body)
    Comparison.objects.update(is_open=False)
    assert client.post(address, {"step": 2, "list": 1}).context["stage"] == "closed"
    assert (Participant.objects.count(), Answer.objects.get().chose_first) == (1, True)


def test_hidden_items_leave_both_lists_equally_long(comparison):
    client, address = Client(), comparison.get_absolute_url()
    hidden = client.post(address, follow=True).context["lists"][0][0]
    Item.objects.filter(pk=hidden.pk).update(hidden=True)
    first, second = client.get(address).context["lists"]
    assert (len(first), len(second), hidden in first + second) == (9, 9, False)
    Item.objects.update(hidden=True)
    assert "is closed" in Client().post(comparison.get_absolute_url(), follow=True).text


def test_a_comparison_needs_two_strategies_and_a_catalog(admin_client):
    assert (
        "two different"
        in admin_client.post(f"{ADMIN}add/", DESIGN | {"strategy_b": "adaptive"}).text
    )
    Item.objects.update(hidden=True)
    assert "The catalog has 0" in admin_client.post(f"{ADMIN}add/", DESIGN).text
    assert not Comparison.objects.exists()
