from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from accounts.models import User
from catalog.admin.events import users_named
from recommender.admin.pages import STRATEGY_CHOICES, SinglePageAdmin
from recommender.editorial.preview import preview
from recommender.models.editorial import Preview
from recommender.readers import reader_mode
from recommender.requests import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE, Options
from recommender.store.state import load_state


class PreviewForm(forms.Form):
    user = forms.CharField(
        required=False,
        widget=forms.TextInput(
            {"size": 36, "placeholder": "Email or API id; empty for a newcomer"}
        ),
    )
    strategy = forms.ChoiceField(choices=STRATEGY_CHOICES)
    size = forms.IntegerField(
        label="Items",
        min_value=1,
        max_value=MAX_PAGE_SIZE,
        initial=DEFAULT_PAGE_SIZE,
        required=False,
    )

    def clean_user(self) -> User | None:
        if not (name := self.cleaned_data["user"]):
            return None
        found = users_named(name)
        if not found:
            raise forms.ValidationError("No user has this email or API id.")
        if len(found) > 1:
            raise forms.ValidationError(
                f"This names both a site account and an API user. Write account:{name} or "
                f"api:{name}."
            )
        return found[0]


@admin.register(Preview)
class PreviewAdmin(SinglePageAdmin):
    template = "admin/editorial/preview.html"

    def page_context(self, request: HttpRequest) -> dict[str, Any]:
        form = PreviewForm(request.GET or None)
        if not form.is_valid():
            return {"form": form}
        reader, strategy, size = map(form.cleaned_data.__getitem__, ("user", "strategy", "size"))
        user_id = reader.pk if reader else None
        return {
            "form": form,
            "mode": reader_mode(load_state(user_id)),
            "previewed": preview(user_id, Options(strategy, size or DEFAULT_PAGE_SIZE)),
        }
