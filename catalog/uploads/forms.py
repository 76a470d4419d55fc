from functools import cache
from zoneinfo import available_timezones

from django import forms


@cache
def _zone_choices() -> list[tuple[str, str]]:
    places = (name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return [(name, name.replace("_", " ")) for name in [*sorted(places), "UTC"]]


class ZoneForm(forms.Form):
    timezone = forms.ChoiceField(
        label="Your time zone", choices=lambda: [("", ""), *_zone_choices()]
    )


class HistoryForm(forms.Form):
    file = forms.FileField(
        label="Your Takeout file",
        help_text="The zip, or the watch history in it as HTML or JSON.",
        max_length=255,
        widget=forms.FileInput({"accept": ".zip,.html,.json"}),
    )
    timezone = forms.ChoiceField(
        label="Your time zone",
        required=False,
        choices=lambda: [("", "Ask me if it is needed"), *_zone_choices()],
        help_text="Where you were when you made the export. Only some HTML files need it.",
    )


class ReadingForm(forms.Form):
    """What a table may leave open."""

    date_order = forms.ChoiceField(
        label="01/02/2024 means",
        required=False,
        choices=[
            ("", "what the other dates show"),
            ("dmy", "1 February (day first)"),
            ("mdy", "January 2 (month first)"),
        ],
    )
    timezone = forms.ChoiceField(
        label="Times with no zone are in", required=False, choices=_zone_choices, initial="UTC"
    )

    def clean_timezone(self) -> str:
        return self.cleaned_data["timezone"] or "UTC"


class TableForm(ReadingForm):
    file = forms.FileField(help_text="CSV, TSV, XLSX, JSON or JSON Lines.", max_length=255)
    field_order = ["file"]
