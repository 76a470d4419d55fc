"""A user as a whole."""

from typing import Any, get_args

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError as TooManyAttempts
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s
from rest_framework.exceptions import NotFound, PermissionDenied, Throttled

from accounts.api_users import find_api_user
from accounts.keys import create_personal_token
from accounts.models import PersonalToken, User
from catalog.formats.values import shown
from recommender.api import fields
from recommender.api.calls import Call
from recommender.api.endpoint import HEAVY, Endpoint, Operation
from recommender.engine.modes import Mode
from recommender.merging import merge_users
from recommender.personal_data import erase_user, export_user
from recommender.readers import reader_state
from recommender.store.state import load_state

LOCKOUT_SECONDS = 300  # allauth's, after failed sign-ins
CLOSING = {"password": s.CharField(trim_whitespace=False, max_length=4096)}
MERGING = {
    "guest": fields.Id(help_text="The user to empty and delete."),
    "user": fields.Id(help_text="The user who gets it all."),
}


class Standing(s.Serializer):
    category = s.CharField(allow_blank=True)
    visits = s.IntegerField(help_text="Recent ones.")
    familiar = s.BooleanField()
    boredom = s.FloatField(help_text="The chance that the user is tired of it.")
    dpref = s.FloatField(help_text="The rate at which they would come back to it now, per hour.")


class UserState(s.Serializer):
    user = s.CharField()
    mode = s.ChoiceField(get_args(Mode), allow_null=True, help_text="Null before any event.")
    novelty_preference = s.FloatField()
    vars()["lambda"] = s.FloatField(help_text="Novel items for each similar one.")
    categories = Standing(many=True, help_text="The most visited first.")


class Merged(s.Serializer):
    events = s.IntegerField(help_text="How many were moved.")


class Token(s.Serializer):
    token = s.CharField(help_text="It cannot be shown again.")


class UserView(Endpoint):
    tag = "users"

    @Operation("getUser", "See what the model makes of a user", fields.WHO, UserState)
    def get(self, call: Call) -> dict[str, Any]:
        """As of now. It records nothing."""
        state = reader_state(load_state(call.find_user()))
        return {
            "user": call.user_name,
            "mode": state.mode,
            "novelty_preference": state.novelty_preference,
            "lambda": state.blend,
            "categories": state.categories,
        }

    @Operation("eraseUser", "Erase a user", {"user": fields.Id()}, callers="keys")
    def delete(self, call: Call) -> None:
        """With all that was derived from them. An unknown user is no error."""
        if user_id := call.find_user():
            erase_user(user_id)


class ClosingView(Endpoint):
    tag = "users"

    @Operation("closeAccount", "Erase the caller's own account", CLOSING, callers="accounts")
    def post(self, call: Call) -> None:
        """As on the site, it takes the password, and wrong ones count as failed sign-ins."""
        try:
            confirmed = get_adapter().authenticate(
                call.request, email=call.caller.name, **call.given
            )
        except TooManyAttempts as error:
            raise Throttled(LOCKOUT_SECONDS, error.messages[0]) from None
        if not confirmed:
            raise PermissionDenied("That is not this account's password.")
        erase_user(call.caller.id)


class ExportView(Endpoint):
    tag = "users"

    @Operation("exportUser", "Export a user's data", fields.WHO, OpenApiTypes.OBJECT, cost=HEAVY)
    def get(self, call: Call) -> dict[str, Any]:
        """All that is stored about them, in sections."""
        if not (user_id := call.find_user()):
            raise NotFound(f"Nothing is stored about {shown(call.user_name)}.")
        return export_user(user_id)


class MergeView(Endpoint):
    tag = "users"

    @Operation("mergeUsers", "Merge a guest into a user", MERGING, Merged, callers="keys")
    def post(self, call: Call) -> dict[str, int]:
        """Events, saved items, preferences and open cursors move. A repeat does nothing."""
        guest_id = find_api_user(call.given["guest"])
        return {"events": merge_users(guest_id, call.ensure_user()) if guest_id else 0}


class TokenView(Endpoint):
    tag = "users"

    @Operation("createToken", "Make a personal token", gives=Token, callers="logins")
    def post(self, call: Call) -> dict[str, str]:
        """In place of any that the account had."""
        return {"token": create_personal_token(User.objects.get(pk=call.caller.id))}

    @Operation("revokeToken", "Revoke the account's personal token", callers="accounts")
    def delete(self, call: Call) -> None:
        PersonalToken.objects.filter(user=call.caller.id).delete()
