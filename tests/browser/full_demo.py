"""Run inside a portal: gives the demo course something for every page, and prints the numbers."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from kcportal.accounts.models import User
from kcportal.audits.actions import give_verdict
from kcportal.audits.queue import next_pair
from kcportal.courses.members import invite
from kcportal.courses.models import Course
from kcportal.evaluation.jobs import evaluate_course
from kcportal.exchange.jobs import preview_upload
from kcportal.jobs.actions import enqueue
from kcportal.learning.jobs import preview_submissions, request_analysis
from kcportal.lms.registration import add_platform
from kcportal.publishing.actions import publish
from kcportal.uploads.actions import store_upload
from tests.programs import jsonl


def fill():
    course, admin = Course.objects.get(pk=1), User.objects.get(username="admin")
    enqueue(evaluate_course, course, None)
    request_analysis(course.data_sets.get(), admin)
    for rating in ("good", "partly", "wrong"):
        assignment = next_pair(course, admin, True, None)
        give_verdict(admin, assignment.activity, assignment.recommended, rating=rating)
    upload, log = (
        store_upload(course, admin, purpose, reader, [SimpleUploadedFile(name, content.encode())])
        for purpose, reader, name, content in [
            ("activities", preview_upload, "a.jsonl", jsonl()),
            ("submissions", preview_submissions, "a.csv", "student,problem,score\ns,p,1\ns,p,"),
        ]
    )
    things = {"activity": 1, "other": 2, "version": 1, "data_set": 1, "problem": 1, "kc": "TOTAL"}
    things |= {"reset_user": "MQ", "reset_token": "used"}
    things |= {"secret": invite(course, "ta", admin), "assignment": assignment.pk}
    things["student_link"] = publish(
        course, bundle=course.bundles.first(), helps_with_attempts=True
    ).secret
    things["platform"] = add_platform("Moodle").pk
    print(json.dumps(things | {"upload": upload.pk, "log": log.pk}))
