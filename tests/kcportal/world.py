"""A course with one of everything, for the tests that visit every address."""

from django.core.files.uploadedfile import SimpleUploadedFile

from kcportal.accounts.actions import create_token, reset_path
from kcportal.accounts.models import User
from kcportal.audits.actions import give_verdict
from kcportal.bundles.actions import Offer, accept
from kcportal.common.edits import Edit
from kcportal.courses.actions import create_course
from kcportal.courses.activities import save_activity
from kcportal.courses.members import invite
from kcportal.courses.models import Course
from kcportal.curriculum.jobs import draw_map
from kcportal.exchange.jobs import preview_upload
from kcportal.jobs.actions import enqueue
from kcportal.learning.actions import save_submissions
from kcportal.learning.jobs import preview_submissions, request_analysis
from kcportal.learning.reading import Submissions
from kcportal.learning.reading.events import Event
from kcportal.llm.models import Consent
from kcportal.lms.registration import add_platform
from kcportal.preparing.actions import choose
from kcportal.publishing.actions import publish
from kcportal.publishing.feedback import ticket_for
from kcportal.publishing.withheld import unconfirmed_leaks
from kcportal.recommendations.decisions import decide
from kcportal.recommendations.examples import create_kc
from kcportal.recommendations.kcs import edit_kc
from kcportal.training.actions import train_now
from kcportal.uploads.actions import store_upload
from tests.helpers import run_jobs
from tests.programs import ROWS, jsonl


def build_world(load, slug, mark, judge):
    """The numbers of its things. Every text that a user can write holds `mark`."""
    course = create_course(slug)
    marked = [
        row
        | {name: f"{row.get(name, '')}{mark}" for name in ("id", "title", "topic", "statement")}
        | {"code": f"{row['code']}# {mark}\n"}
        for row in [*ROWS, *({**row, "id": f"{row['id']}2"} for row in ROWS[:4])]
    ]
    unsolved = {
        "id": "unsolved",
        "kind": "challenge",
        "statement": mark,
        "code": "",
        "starter": f"# {mark}",
    }
    long = {"id": "long", "code": "def f():\n    return 1\ndef g():\n    return 2", "hold": "test"}
    spoilt = {
        "id": "spoilt",
        "title": mark,
        "kind": "challenge",
        "statement": "`y = 2`",
        "code": "y = 2",
    }
    load([*marked, unsolved, spoilt, long], slug)
    course.title = f"{slug}{mark}"
    course.save(update_fields=["title"])
    old_version = train_now(course).version
    version = train_now(course).version
    course.refresh_from_db()
    owner = User.objects.create_user(f"owner-of-{slug}")
    one, other, loose, free, fifth, *_, last = course.activities.all()
    offers = [Offer([one.pk, other.pk], f"Bundle{mark}"), Offer([fifth.pk], "Second")]
    bundle, second_bundle = accept(course, owner, offers)
    save_activity(last)  # so that the model is stale
    course.memberships.create(user=owner, role="instructor")
    helper = User.objects.create_user(f"helper-of-{slug}")
    give_verdict(owner, one, other, rating="wrong", note=mark, better=loose)
    edit_kc(course, owner, "TOTAL", Edit({"name": mark, "description": mark}))
    own_kc, _ = create_kc(course, owner, f"Own{mark}", {other: [2, 3]})
    create_token(judge, mark)
    Consent.objects.create(course=course, endpoint="unused at 127.0.0.1:9")
    course.kc_suggestions.create(key="TOTAL", name=mark, description=mark)
    changed = jsonl([row | {"title": f"{mark}!"} for row in marked]).encode()
    upload = store_upload(
        course, owner, "activities", preview_upload, [SimpleUploadedFile("a.jsonl", changed)]
    )
    enqueue(draw_map, course, None)
    log = store_upload(
        course,
        owner,
        "submissions",
        preview_submissions,
        [SimpleUploadedFile("log.csv", b"problem,user")],
    )
    events = [Event(str(n), one.key, None, 0, n < 2, one.code) for n in range(5)]
    data_set, _ = save_submissions(course, f"Class{mark}", Submissions(events, {one.key: [mark]}))
    request_analysis(data_set, owner)
    run_jobs()
    problem = data_set.problems.get()
    _, _, reset_user, reset_token, _ = reset_path(helper, owner).split("/")
    load([{"code": "lent = 1"}], "library")
    Course.objects.filter(slug="library").update(is_shared=True)
    publication = publish(course, bundle=bundle, helps_with_attempts=True)
    platform = add_platform(mark)
    deployment = platform.registration.deployments.create(deployment_id="1")
    change = course.changes.first().pk
    challenge = course.activities.get(key="unsolved")
    choose(judge, challenge, None)
    return {
        "choice": course.changes.first().pk,
        "ticket": ticket_for(challenge.pk, None),
        "picture": course.pictures.create(digest="0" * 32, media_type="image/png", data=b"").digest,
        "publication": publication.pk,
        "student_link": publication.secret,
        "platform": platform.pk,
        "registration": platform.registration.uuid,
        "connection": course.connections.create(deployment=deployment, title=mark).pk,
        "lti_user": platform.registration.users.create(sub="someone").pk,
        "in_library": Course.objects.get(slug="library").activities.get().pk,
        "title": course.title,
        "reset_user": reset_user,
        "reset_token": reset_token,
        "link": {str(problem.pk): "", f"initial-{problem.pk}": one.key},
        "topics": [topic.pk for topic in course.topics.all()[:2]],
        "free": free.pk,
        "problem": problem.pk,
        "group": "UNKNOWN",
        "unsolved": challenge.pk,
        "long": last.pk,
        "second_bundle": second_bundle.pk,
        "etag": bundle.etag,
        "bundle_name": bundle.name,
        "leak": unconfirmed_leaks(course)[0].digest,
        "old_version": old_version.pk,
        "upload": upload.pk,
        "export": "jsonl",
        "log": log.pk,
        "data_set": data_set.pk,
        "table": "values",
        "slug": slug,
        "secret": invite(course, "ta", owner),
        "invitation": course.invitations.get().pk,
        "member": course.memberships.create(user=helper, role="ta").pk,
        "user": owner.pk,
        "token": judge.tokens.last().pk,
        "topic": one.topic_id,
        "activity": one.pk,
        "other": other.pk,
        "loose": loose.pk,
        "bundle": bundle.pk,
        "change": change,
        "decision": decide(one, loose, "pin", owner).pk,
        "assignment": course.assignments.create(judge=judge, activity=one, recommended=other).pk,
        "job": enqueue(draw_map, course, None, seed=1).pk,
        "version": version.pk,
        "kc": "TOTAL",
        "own_kc": own_kc,
    }
