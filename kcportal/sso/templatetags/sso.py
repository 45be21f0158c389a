from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def provider_name() -> str:
    """What the provider is called, or nothing where single sign-on is off."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""
