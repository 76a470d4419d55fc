"""What Django's templates share with the feed's."""

from django import template
from django.conf import settings

from recommender.views import assets, navigation, wording

register = template.Library()
register.simple_tag(assets.address, name="asset")
register.simple_tag(assets.icon)
register.simple_tag(navigation.link)
register.simple_tag(navigation.sections)
register.filter(wording.hue)
register.filter(wording.web_link)


@register.simple_tag
def signup_is_open() -> bool:
    return settings.SIGNUP_OPEN


@register.simple_tag
def mail_is_sent() -> bool:
    """With no mail server, messages are only written to a folder."""
    return not settings.EMAIL_BACKEND.endswith("filebased.EmailBackend")
