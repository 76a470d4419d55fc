import pytest
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import User

USERS = "/admin/accounts/user/"


@pytest.fixture
def staff(admin_user):
    client = Client()
    client.force_login(admin_user)
    return client


def test_a_former_address_no_longer_leads_to_the_account(staff, reader):
    EmailAddress.objects.create(user=reader, email=reader.email, primary=True)
    staff.post(f"{USERS}{reader.pk}/change/", {"email": "new@example.org", "is_active": "on"})
    assert filter_users_by_email("reader@example.org") == []
    assert filter_users_by_email("new@example.org") == [reader]


def test_a_guest_is_listed_as_one(staff):
    User.objects.create()
    assert '"field-kind">guest<' in staff.get(USERS).text


@pytest.mark.parametrize("in_bulk", [False, True])
def test_deleting_a_user_ends_their_sessions(staff, reader, in_bulk):
    assert Session.objects.count() == 2
    form = {"action": "delete_selected", "_selected_action": reader.pk, "post": "yes"}
    staff.post(USERS if in_bulk else f"{USERS}{reader.pk}/delete/", form)
    assert Session.objects.count() == User.objects.count() == 1
