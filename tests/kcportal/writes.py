"""For every address that writes: a request that must go through, and the table that it changes."""

import json
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile

PASSWORD = "long enough 42"
NEW_PASSWORDS = dict.fromkeys(["new_password1", "new_password2"], "longer still 43")


class Write(NamedTuple):
    table: str | None  # none for a POST that only answers
    body: dict = {}


def writes(things):
    """By the address's name, and by the method too where that is not POST."""
    one, other, loose, free = (things[name] for name in ("activity", "other", "loose", "free"))
    bundle, second = things["bundle"], things["second_bundle"]
    program = {"title": "T", "kind": "example", "language": "python", "code": "x = 1"}
    file = {"files": SimpleUploadedFile("a.csv", b"code\nx = 1")}
    sign_up = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    return {
        "accounts:sign-in": Write("Session", {"username": "judge", "password": PASSWORD}),
        "accounts:sign-out": Write("Session"),
        "accounts:reset": Write("User", NEW_PASSWORDS),
        "accounts:account": Write("User", {"old_password": PASSWORD, **NEW_PASSWORDS}),
        "accounts:tokens": Write("ApiToken", {"name": "N"}),
        "accounts:revoke-token": Write("ApiToken"),
        "accounts:accounts": Write("User", {"username": "new"}),
        "accounts:change-account": Write("User", {"is_instructor": "on"}),
        "courses:create": Write("Course", {"name": "N"}),
        "courses:join": Write("Invitation", sign_up),
        "courses:settings": Write("Course", {"title": "N", "initial-title": things["title"]}),
        "courses:delete": Write("Course", {"slug": things["slug"]}),
        "courses:people": Write("Invitation", {"role": "ta"}),
        "courses:change-member": Write("Membership", {"role": "instructor", "initial-role": "ta"}),
        "courses:revoke": Write("Invitation"),
        "editing:topics": Write("Topic", {"name": "N"}),
        "editing:change-topic": Write("Topic", {"delete": 1}),
        "editing:reorder-topics": Write("Topic", {"topic": things["topics"][0]}),
        "findings:dismiss": Write("Dismissal", {"key": "unsolved"}),
        "exchange:copy-in": Write("Activity", {"original": things["in_library"]}),
        "api:activities-copy": Write("Activity", {"original": things["in_library"]}),
        "api:proposals-accept-strong": Write("Placement"),
        "editing:add-activity": Write("Activity", program | {"based_on": 1}),
        "editing:edit-activity": Write("Activity", program | {"based_on": 1}),
        "editing:preview-new": Write(None, program),
        "editing:preview": Write(None, program),
        "history:undo": Write("Change"),
        "history:delete-activities": Write("Activity", {"activities": [loose]}),
        "recommendations:rule": Write("Decision", {"ruling": "pin"}),
        "recommendations:paste": Write(None, {"code": "x = 1"}),
        "recommendations:change-kc": Write("KcEdit", {"ignored": "on"}),
        "bundles:answer": Write("Placement", {"proposed": [loose], "ticked": [loose]}),
        "bundles:selection": Write(
            "Placement", {"do": "move", "selected": [f"{loose}:::example"], "target": bundle}
        ),
        "bundles:reorder": Write("Bundle", {"swap": f"{bundle}:{second}"}),
        "bundles:change": Write("Bundle", {"name": "N", "initial-name": things["bundle_name"]}),
        "audits:pair": Write("Verdict", {"rating": "good", "seen": "1 1", "better": loose}),
        "llm:switch": Write("Consent"),
        "llm:test": Write("Job"),
        "llm:second-opinion": Write("Job"),
        "preparing:choose": Write("Choice", {"answer": f"{one}:", "seen": "open"}),
        "preparing:undo": Write("Choice"),
        "put api:help-detail": Write("Choice", {"example": one}),
        "delete api:help-detail": Write("Choice"),
        "publishing:page": Write("Tally", {"ticket": things["ticket"], "event": "opened"}),
        "patch api:publications-detail": Write("Publication", {"only_chosen_help": True}),
        "learning:choose-lesson": Write("DataSet", {"lesson": "N"}),
        "publishing:attempt": Write(None, {"code": f"print(widht)  # {things['title']}"}),
        "publishing:hint-token": Write("HintToken"),
        "api:hinttokens-list": Write("HintToken"),
        "solving:find": Write("Job"),
        "api:standins-list": Write("Job"),
        "api:secondopinions-list": Write("Job"),
        "llm:suggestion": Write("Suggestion", {"discard": 1}),
        "evaluation:measure": Write("Job"),
        "training:retrain": Write("Job"),
        "training:overview": Write("Job"),
        "training:change-job": Write("Job"),
        "training:change-version": Write("ModelVersion"),
        "exchange:upload": Write("Upload", file),
        "exchange:change": Write("Job", {"do": "confirm"}),
        "recommendations:mark": Write("KcExample", {"lines": [1], "revision": 1, "name": "N"}),
        "recommendations:take-off": Write("KcExample", {"key": "TOTAL"}),
        "recommendations:judge-kc": Write("KcExample", {"reject": [loose]}),
        "recommendations:delete-kc": Write("KcEdit"),
        "learning:change-group": Write("GroupEdit", {"name": "N"}),
        "exchange:split": Write("Activity"),
        "editing:solve": Write("Activity", {"solution": "print(1)"}),
        "exchange:copy": Write("Job", {"name": "N"}),
        "curriculum:redraw": Write("Job"),
        "learning:data-sets": Write("Upload", file),
        "learning:preview": Write("Job", {"do": "confirm", "name": "N"}),
        "learning:manage": Write("Problem", things["link"]),
        "learning:analyse": Write("Job"),
        "learning:delete": Write("Attempt"),
        "publishing:publications": Write("Publication", {"of_bundle": second}),
        "publishing:held": Write("Activity", {"activity": things["long"]}),
        "publishing:leaks": Write("Confirmation", {"leaks": [things["leak"]]}),
        "api:spoilers-confirm": Write("Confirmation", {"digests": [things["leak"]]}),
        "publishing:change": Write("Publication"),
        "api:publications-list": Write("Publication", {"bundle": second}),
        "delete api:publications-detail": Write("Publication"),
        "api:publications-replace": Write("Publication"),
        "lms:platforms": Write("Platform", {"name": "N"}),
        "lms:platform": Write("Platform", {"delete": 1}),
        "lms:disconnect": Write("Connection"),
        "lms:unlink": Write("LtiUser"),
        "sso:unlink": Write("RightsChange"),
        "api:map-list": Write("Job"),
        "api:submissionimports-list": Write("Upload", file),
        "delete api:submissionimports-detail": Write("Upload"),
        "api:submissionimports-confirm": Write("Job"),
        "delete api:datasets-detail": Write("Attempt"),
        "api:datasets-analyse": Write("Job"),
        "api:course-list": Write("Course", {"title": "N"}),
        "patch api:course-detail": Write("Course", {"title": "N"}),
        "delete api:course-detail": Write("Course"),
        "api:activities-list": Write("Activity", program),
        "patch api:activities-detail": Write("Activity", program),
        "delete api:activities-detail": Write("Activity"),
        "api:imports-list": Write("Upload", file),
        "delete api:imports-detail": Write("Upload"),
        "api:imports-confirm": Write("Job"),
        "api:match-list": Write(None, {"code": "x = 1"}),
        "api:kcs-list": Write("KcEdit", {"name": "N", "activity": loose, "lines": [1, 2, 3]}),
        "api:kcs-markings": Write("KcExample", {"activity": loose, "lines": []}),
        "delete api:kcs-detail": Write("KcEdit"),
        "recommendations:name-kc": Write("KcEdit", {"name": "N"}),
        "patch api:kcs-detail": Write("KcEdit", {"name": "N"}),
        "api:decisions-list": Write("Decision", {"first": one, "second": other, "ruling": "pin"}),
        "delete api:decisions-detail": Write("Decision"),
        "api:proposals-accept": Write("Placement", {"activities": [loose], "bundle": bundle}),
        "api:proposals-reject": Write("Rejection", {"activities": [loose], "left_out": [free]}),
        "api:bundles-list": Write("Bundle", {"name": "N", "activities": [loose]}),
        "patch api:bundles-detail": Write("Bundle", {"name": "N"}),
        "delete api:bundles-detail": Write("Bundle"),
        "api:bundles-add": Write("Placement", {"activities": [loose]}),
        "api:bundles-remove": Write("Placement", {"activities": [one]}),
        "api:bundles-merge": Write("Bundle", {"other": second}),
        "api:bundles-swap": Write("Bundle", {"other": second}),
        "api:changes-undo": Write("Change"),
        "api:verdicts-list": Write(
            "Verdict", {"activity": one, "recommended": other, "rating": "good", "better": loose}
        ),
        "api:jobs-train": Write("Job", {"seed": 5}),
        "api:jobs-cancel": Write("Job"),
    }


def write_to(name, method, things):
    return writes(things)[name if method == "post" else f"{method} {name}"]


def board_bodies(things):
    """Between them, these name something in each of the board's fields that takes a number."""
    loose, bundle = things["loose"], things["bundle"]
    offer = {"proposed": [loose, things["free"]], "ticked": [loose]}
    common = offer | {
        "name": "N",
        "etag": "e",
        "kind": "challenge",
        "selected": [f"{loose}::{things['topic']}:example"],
        "bundles": [f"{bundle}:{things['etag']}", f"{things['second_bundle']}:e"],
        "offers": json.dumps([offer]),
    }
    extras = {"bundle": bundle, "target": bundle, "topic": things["topic"]}
    verbs = ("", "accept-all", "reject", "create", "move", "topic", "kind", "delete", "merge")
    return [common | more | {"do": verb} for more in ({}, extras) for verb in verbs]
