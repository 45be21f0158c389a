from django import template

from kcportal.training.status import status_of

register = template.Library()
register.simple_tag(status_of, name="model_status")
