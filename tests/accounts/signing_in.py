import re
import threading
import time

from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, generate_totp_secret, hotp_value
from django.test import Client
from django.urls import reverse

from reviewapp.accounts.services.tokens import make_token

PASSWORD = "seven quiet herons"


def with_password(user):
    user.set_password(PASSWORD)
    user.save()
    return user


def with_totp(user):
    """Returns the secret that the person's phone would hold."""
    secret = generate_totp_secret()
    TOTP.activate(user, secret)
    return secret


def code_of(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def sign_in(client, username, password=PASSWORD):
    return client.post(reverse("account_login"), {"login": username, "password": password})


def choose_password(client, link, password=PASSWORD, **fields):
    return client.post(link, {"password": password, "repeated": password, **fields})


def who_is(client):
    return client.get(reverse("accounts:api-own")).json().get("username")


def token_client(user):
    return Client(headers={"Authorization": f"Bearer {make_token(actor=user, name='test')}"})


def link_in(text):
    return re.search(r"/accounts/link/[\w-]+/", text)[0]


def ask_for_reset(client, login, then=lambda: None, **headers):
    page = client.post(reverse("account_reset_password"), {"login": login}, headers=headers, follow=True)
    then()
    for thread in threading.enumerate():
        if thread.name == "mail":
            thread.join()
    return page
