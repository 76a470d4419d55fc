from django import template

from catalog.sample import sample_items

register = template.Library()


@register.simple_tag
def holds_sample() -> bool:
    return sample_items().exists()
