"""Secrets for links and tokens. They are long and random, so a plain hash protects them."""

from hashlib import sha256

from django.utils.crypto import get_random_string


def new_secret() -> str:
    return get_random_string(40)


def digest_of(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
