import csv
import io

from bs4 import BeautifulSoup
from django.core.management import call_command
from django.test import Client

from kcportal.jobs.execution import execute
from kcportal.jobs.models import Job, State


def run_jobs():
    """Do here what a worker would, until nothing waits."""
    while job := Job.objects.filter(state=State.QUEUED).last():
        execute(job.pk)


def command(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def table(*arguments):
    return list(csv.DictReader(io.StringIO(command(*arguments, "--format", "csv"))))


def text_of(response):
    """A page as it reads, whatever its markup and line breaks."""
    return " ".join(BeautifulSoup(response.text, "html.parser").get_text().split())


def secret_in(response):
    return BeautifulSoup(response.text, "html.parser").find(id="secret")["value"]


def hints(publication, activity):
    page = Client().get(f"{publication.get_absolute_url()}?activity={activity.pk}")
    headings = BeautifulSoup(page.text, "html.parser").select(f"#activity-{activity.pk} .stuck h2")
    return [each.text for each in headings]


class OpenForm:
    """A form as a browser holds it, however old its page gets."""

    def __init__(self, client, address, selector):
        self.client, self.address = client, address
        form = BeautifulSoup(client.get(address).text, "html.parser").select_one(selector)
        self.action, self.fields = form.get("action") or address, {}
        for control in form.select("input[name], select[name], textarea[name]"):
            if control.name == "textarea":
                value = control.text.removeprefix("\n")
            elif control.name == "select":
                value = (control.select_one("[selected]") or control.option)["value"]
            elif control.get("type") != "checkbox":
                value = control.get("value", "")
            elif control.has_attr("checked"):
                value = control.get("value", "on")
            else:
                continue
            self.fields.setdefault(control["name"], []).append(value)

    def send(self, **changes):
        """An empty list unticks a box."""
        data, origin = self.fields | changes, {"Referer": self.address}
        return self.client.post(self.action, data, headers=origin, follow=True)
