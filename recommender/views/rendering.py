"""Cards and the feed's controls. These use Jinja, which is several times quicker than Django's."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.safestring import SafeString

from accounts.models import Preferences
from recommender import feedback
from recommender.store.cards import Card
from recommender.views import assets, navigation, players, wording


def fragment(name: str, /, **context: Any) -> SafeString:
    return SafeString(_environment().get_template(f"feed/{name}.jinja").render(context))


def card_context(
    request: HttpRequest, chosen: Preferences, cards: Sequence[Card]
) -> dict[str, Any]:
    """What the buttons on these cards need."""
    return {
        "csrf": get_token(request),
        "here": request.get_full_path(),
        "chosen": chosen,
        "marks": feedback.marks_on(chosen.pk, [card.pk for card in cards]),
    }


def card_grid(
    request: HttpRequest, user_id: int | None, cards: Sequence[Card], heading: str = "h2"
) -> SafeString:
    """Mutes cover no card here: a search obeys them already, and what was saved stays in view."""
    context = card_context(request, Preferences(user_id=user_id), cards)
    return fragment("grid", cards=cards, heading=heading, **context)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(settings.ROOT / "templates"),
        autoescape=True,
        auto_reload=settings.DEBUG,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    helpers = (assets.icon, navigation.link, navigation.feed_address, navigation.fresh_feed_address)
    environment.globals.update({helper.__name__: helper for helper in helpers})
    environment.globals.update(MODES=wording.MODES, DIAL=wording.DIAL)
    filters = (wording.age, wording.origin, wording.hue, wording.summary, wording.language_name)
    environment.filters.update({f.__name__: f for f in (*filters, players.picture, assets.icon)})
    return environment
