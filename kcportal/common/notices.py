"""Messages that carry more than text. `common/messages.html` shows them."""

from django.contrib import messages
from django.http import HttpRequest

SECRET = messages.SUCCESS + 1
UNDOABLE = messages.SUCCESS + 2
TAGS = {SECRET: "secret", UNDOABLE: "undoable"}


def show_secret(request: HttpRequest, label: str, secret: str) -> None:
    """Show a secret.

    On the next page only, so that a reload neither shows it again nor makes another.
    """
    messages.add_message(request, SECRET, secret, extra_tags=label)


def offer_undo(request: HttpRequest, text: str, address: str) -> None:
    messages.add_message(request, UNDOABLE, text, extra_tags=address)
