from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, view: str, *others: str, pk: int = 0) -> str:
    """A link to a page that stays marked on `others`, which are views or whole apps."""
    here = context["request"].resolver_match
    is_current = not {here.view_name, here.app_name}.isdisjoint({view, *others})
    course = [context["course"].slug] if "course" in context else []
    address = reverse(view, args=[*course, pk] if pk else course)
    state = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, state, label)
