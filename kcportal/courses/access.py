"""Checking permissions: 404 for whoever has none in a course, 403 for one that is missing."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404

from kcportal.accounts.access import View, user_of
from kcportal.accounts.models import User
from kcportal.courses.models import Course, Role
from kcportal.courses.permissions import BY_ROLE, IN_A_LIBRARY, Permission, Permissions


def may_create_courses(user: User) -> bool:
    return user.is_superuser or user.is_instructor


def teaches_on_the_portal(user: User) -> bool:
    return may_create_courses(user) or user.memberships.filter(role=Role.INSTRUCTOR).exists()


def permissions_of(user: User, course: Course) -> Permissions:
    if user.is_superuser:
        return BY_ROLE[Role.INSTRUCTOR]
    if membership := course.memberships.filter(user=user).first():
        return BY_ROLE[membership.role]
    if course.is_shared and teaches_on_the_portal(user):
        return IN_A_LIBRARY
    return frozenset()


def may(user: User, permission: Permission, course: Course) -> bool:
    return permission in permissions_of(user, course)


def require(user: User, permission: Permission, course: Course) -> Permissions:
    """Raises unless the user has this permission, and returns all that they have."""
    granted = permissions_of(user, course)
    if not granted:
        raise Http404
    if permission not in granted:
        raise PermissionDenied(f"You may not {permission.value}.")
    return granted


def course_for(user: User, slug: str, permission: Permission) -> Course:
    course = get_object_or_404(Course, slug=slug)
    require(user, permission, course)
    return course


def libraries_for(user: User) -> QuerySet[Course]:
    shared = Course.objects.filter(is_shared=True)
    return shared if teaches_on_the_portal(user) else shared.none()


def other_courses(user: User, course: Course) -> QuerySet[Course]:
    """Where a person may look for material: the courses that they belong to, and the libraries."""
    own = Course.objects.filter(pk__in=user.memberships.values("course"))
    return (own | libraries_for(user)).exclude(pk=course.pk)


def requires(permission: Permission) -> Callable[[View], View]:
    """Guards a view, and turns its address's `slug` into its `course`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            course = get_object_or_404(Course, slug=slug)
            granted = require(user_of(request), permission, course)
            request.META["kcportal.course"] = course, granted
            return view(request, course, **parts)

        guarded.permission = permission  # type: ignore[attr-defined]
        return guarded

    return decorate


def current_course(request: HttpRequest) -> dict[str, Any]:
    """A context processor. A template asks for a permission as in `may.curate`."""
    if "kcportal.course" not in request.META:
        return {}
    course, granted = request.META["kcportal.course"]
    return {"course": course, "may": {permission.name.lower(): True for permission in granted}}
