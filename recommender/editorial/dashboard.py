"""The dashboard's figures. All that is slow to count was counted by the roll-up."""

from collections import Counter
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.db.models import Count, Min
from django.template.defaultfilters import pluralize
from django.utils import timezone

from catalog.models import Source
from recommender import indexing
from recommender.editorial import charts
from recommender.editorial.rollup import BLEND_EDGES
from recommender.engine.strategies import STRATEGIES
from recommender.models import Profile
from recommender.models.editorial import DailyCount, Dashboard

KINDS = ("similar", "novel", "pinned")
BLEND_LABELS = [
    *(f"{low:g} – {high:g}" for low, high in pairwise((0, *BLEND_EDGES))),
    f"{BLEND_EDGES[-1]:g} or more",
]
SOURCES_NAMED = 10


class Reading:
    """What was shown and opened over the latest days."""

    def __init__(self, days: int) -> None:
        today = timezone.now().date()
        self._days = [today - timedelta(back) for back in reversed(range(days))]
        self._sums: Counter[tuple[Any, ...]] = Counter()
        for day, strategy, measure, part, count in DailyCount.objects.filter(
            day__gte=self._days[0]
        ).values_list("day", "strategy", "measure", "part", "count"):
            for narrower in ((), (strategy,), (strategy, part), (strategy, day)):
                self._sums[measure, *narrower] += count
        self.pages, self.opens = self._sums["pages",], self._sums["opened",]
        self._strategies = [name for name in STRATEGIES if self._sums["pages", name]]

    def by_strategy(self) -> list[charts.Bar]:
        rows = []
        for name in self._strategies:
            opens, pages = self._sums["opened", name], self._sums["pages", name]
            text = f"{opens / pages:.2f} on {pages:,} page{pluralize(pages)}"
            rows.append((name, opens / pages, text, name))
        return charts.bars(rows)

    def by_kind(self) -> list[charts.Bar]:
        rows = []
        for name in self._strategies:
            for kind in KINDS:
                if shown := self._sums["shown", name, kind]:
                    opens = self._sums["opened", name, kind]
                    rate = opens / self._sums["pages", name]
                    text = f"{rate:.2f}; {opens / shown:.1%} of {shown:,} shown"
                    rows.append((f"{name}, {kind}", rate, text, kind))
        return charts.bars(rows)

    def by_day(self) -> charts.LineChart:
        def rate(*key: Any) -> float | None:
            pages = self._sums["pages", *key]
            return self._sums["opened", *key] / pages if pages else None

        rates = {name: [rate(name, day) for day in self._days] for name in self._strategies}
        return charts.line_chart([f"{day.day} {day:%b}" for day in self._days], rates)

    def blends(self) -> dict[str, list[charts.Bar]]:
        """The spread of λ, for each strategy that has one."""

        def spread(name: str) -> list[charts.Bar]:
            shares = {
                label: self._sums["pages", name, str(place)] / self._sums["pages", name]
                for place, label in enumerate(BLEND_LABELS)
            }
            return charts.bars([(label, v, f"{v:.0%}", name) for label, v in shares.items()])

        return {name: spread(name) for name in self._strategies if STRATEGIES[name].preference}


def coverage(latest: Dashboard) -> list[charts.Bar]:
    rows = [
        (name or "all", count, f"{count / latest.servable:.1%}; {count:,} items", name)
        for name, count in sorted(latest.reached.items())
        if latest.servable
    ]
    return charts.bars(rows, full=latest.servable)


def health() -> dict[str, Any]:
    """How the workers are keeping up, read afresh so that it is true when they are not."""
    now = timezone.now()
    queue = Profile.objects.filter(refit_due_at__lte=now).aggregate(
        count=Count("pk"), oldest=Min("refit_due_at")
    )
    failing = Source.objects.exclude(last_error="").order_by("last_success_at")
    return {
        "waiting": indexing.waiting(),
        "refits": queue["count"],
        "refit_age": timedelta(seconds=round((now - (queue["oldest"] or now)).total_seconds())),
        "failing_count": failing.count(),
        "failing": failing[:SOURCES_NAMED],
    }
