"""Single sign-on by OpenID Connect. django-allauth speaks the protocol."""
