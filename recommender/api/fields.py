"""The kinds of value that calls take. Each both checks a value and describes it in the schema."""

import math
from typing import Any

from rest_framework import serializers

from catalog.formats.items import MAX_CATEGORY
from catalog.formats.values import MAX_ID, exact_identifier

Fields = dict[str, serializers.Field]

MAX_NAMES = 200


class Id(serializers.CharField):
    """Every character counts. A number is its digits."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_ID, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        try:
            return exact_identifier(super().to_internal_value(data), "The id")
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.") from None


class Share(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(share := super().to_internal_value(data)):
            self.fail("invalid")
        return share


class Language(serializers.RegexField):
    """Items carry a language with no region, so `en-GB` means `en`."""

    def __init__(self) -> None:
        super().__init__(
            r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8})*$",
            error_messages={"invalid": "Use a language code, such as en."},
        )

    def run_validation(self, data: Any = serializers.empty) -> str:
        return super().run_validation(data).replace("_", "-").partition("-")[0].lower()


class Name(serializers.CharField):
    """A category or a tag, spaced as it is stored."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_CATEGORY, **options)

    def to_internal_value(self, data: Any) -> str:
        return " ".join(super().to_internal_value(data).split())


class Several(serializers.ListField):
    """A JSON list, or a query parameter given again and again. Commas do not part values."""

    def __init__(self, child: Any, limit: int = MAX_NAMES, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(child=child, max_length=limit, **options)
        self.limit = limit

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and len(data) > self.limit:
            self.fail("max_length", max_length=self.limit)  # before any is looked at
        return super().to_internal_value(data)


def one_of(choices: Any, help_text: str, *, required: bool = False) -> serializers.ChoiceField:
    messages = {"invalid_choice": f"Use one of {', '.join(choices)}."}
    return serializers.ChoiceField(
        list(choices), required=required, help_text=help_text, error_messages=messages
    )


def flag(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=help_text)


def page_size(usual: int, most: int) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=most, default=usual)


def cursor(pattern: str = r"[0-9]{1,15}") -> serializers.RegexField:
    return serializers.RegexField(
        f"^{pattern}$",
        required=False,
        help_text="From `next`.",
        error_messages={"invalid": "This is no cursor of this call. Start again without it."},
    )


_FOR_ACCOUNTS = "With a personal token, leave it out or give the account's email."
# A key must name one, and the schema says so. Call checks that, since accounts need not.
USER = Id(required=False, help_text=f"Your own id for the user. {_FOR_ACCOUNTS}")
OPTIONAL_USER = Id(required=False, help_text=USER.help_text)
WHO: Fields = {"user": USER}
ITEM = Id(help_text="Your own id for the item.")
