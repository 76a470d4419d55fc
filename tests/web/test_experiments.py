from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from pytest import approx

from accounts.api_users import ensure_api_users, find_api_user
from accounts.models import User
from catalog.models import Event
from recommender.arms import side_of
from recommender.editorial import experiments, rollup
from recommender.models import Experiment, ServedPage, Subject
from recommender.models.experiments import Visit
from tests.web.helpers import ids

ADMIN = "/admin/recommender/experiment/"
DESIGN = {"name": "Trial", "strategy_a": "popular", "strategy_b": "newest", "follow_days": 7}
pytestmark = pytest.mark.usefixtures("no_retries")


@pytest.fixture
def experiment():
    return Experiment.objects.create(**DESIGN, running=True, started_at=timezone.now())


def switch(client, experiment, what):
    address = reverse("admin:switch_experiment", args=[experiment.pk])
    return client.post(address, {what: "yes"}, follow=True).text


def visit(api, user, opens=0):
    page = ids(api.feed(user))
    api.post("/api/events", [{"user": user, "item": key} for key in page[:opens]])


def let_pass(**span):
    rollup.roll_up()
    for model, column in ((ServedPage, "served_at"), (Event, "timestamp"), (Subject, "entered_at")):
        model.objects.update(**{column: F(column) - timedelta(**span)})
    ServedPage.objects.filter(served_at__lt=timezone.now() - timedelta(days=7)).delete()
    rollup.roll_up()


def test_an_experiment_runs_once_and_alone_with_fixed_arms(api, admin_client):
    for _ in range(2):
        admin_client.post(f"{ADMIN}add/", DESIGN)
    first, second = Experiment.objects.order_by("pk")
    assert "Not enough data yet" in switch(admin_client, first, "start")
    assert "Another experiment is running" in switch(admin_client, second, "start")
    edit = DESIGN | {"name": "Renamed", "strategy_a": "paper", "follow_days": 1}
    admin_client.post(f"{ADMIN}{first.pk}/change/", edit)
    first.refresh_from_db()
    assert (first.name, first.strategy_a, first.follow_days) == ("Renamed", "popular", 7)
    api.feed("a")
    assert ServedPage.objects.get().strategy == first.arms[side_of(first.pk, find_api_user("a"))]
    switch(admin_client, first, "stop")
    assert "only once" in switch(admin_client, first, "start")
    api.feed("a")
    assert ServedPage.objects.latest("pk").strategy == "adaptive"
    assert admin_client.post(f"{ADMIN}add/", DESIGN | {"strategy_a": "x"}).context["errors"]


def test_a_reader_counts_once_their_days_are_over_and_never_changes(api, experiment):
    visit(api, "a", opens=2)
    let_pass(hours=3)
    visit(api, "a", opens=1)  # the same visit, after a pause
    api.feed("a", strategy="paper")
    let_pass(days=2)
    visit(api, "a", opens=1)
    let_pass(days=5)
    side = side_of(experiment.pk, find_api_user("a"))
    assert sorted(Visit.objects.values_list("day", "opens")) == [(0, 3), (2, 1)]
    found = experiments.results(experiment)
    assert (found.counted[0][side].readers, found.unfinished[0][side].readers) == (0, 1)
    let_pass(days=1)
    visit(api, "a", opens=5)
    let_pass(days=30)
    opens, back = (pair[side] for pair in experiments.results(experiment).counted)
    assert (opens.readers, opens.mean, back.mean) == (1, 2, 1)


def test_a_stop_leaves_out_those_it_cut_short_and_erasure_takes_the_rest(api, experiment):
    visit(api, "a")
    let_pass(days=9)
    experiment.stopped_at = timezone.now() - timedelta(days=8)
    found = experiments.results(experiment)
    assert [
        sum(arm.readers for arm in group[0]) for group in (found.counted, found.unfinished)
    ] == [0, 1]
    User.objects.get(external_id="a").delete()
    assert not Visit.objects.exists()


def test_pages_of_the_other_arm_are_left_out(api, experiment):
    visit(api, "a", opens=1)
    other = experiment.arms[1 - side_of(experiment.pk, find_api_user("a"))]
    ServedPage.objects.update(strategy=other)
    visit(api, "a", opens=2)
    rollup.roll_up()
    assert Visit.objects.get().opens == 2


def test_a_winner_is_shown_with_intervals_by_reader(admin_client, experiment):
    users = ensure_api_users([f"u{number}" for number in range(200)]).values()
    long_ago = timezone.now() - timedelta(days=9)
    subjects = Subject.objects.bulk_create(
        Subject(experiment=experiment, user_id=user, side=place % 2, entered_at=long_ago)
        for place, user in enumerate(users)
    )
    # In A half the readers open 2 and half open 4. In B all open 1 but one, who opens 5,000.
    opens = [(2, 1, 4, 1)[place % 4] for place in range(199)] + [5000]
    Visit.objects.bulk_create(
        Visit(subject=subject, day=0, opens=count)
        for subject, count in zip(subjects, opens, strict=True)
    )
    rollup.roll_up()
    a, b = experiments.results(experiment).counted[0]
    assert (a.readers, a.mean, a.variance, b.mean) == approx((100, 3, 1, 1.49))
    Visit.objects.filter(opens=5000).update(opens=1)
    text = admin_client.get(f"{ADMIN}{experiment.pk}/change/").text
    assert "A, popular, is better" in text
    assert "+2.00 (+1.64 to +2.36)" in text
