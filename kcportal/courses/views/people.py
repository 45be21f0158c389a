from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from kcportal.accounts.access import user_of
from kcportal.accounts.forms import SignUpForm
from kcportal.common.forms import valid
from kcportal.common.http import page_of
from kcportal.common.notices import show_secret
from kcportal.common.once import once
from kcportal.courses import members
from kcportal.courses.access import requires
from kcportal.courses.forms import RoleForm
from kcportal.courses.models import Course, Role
from kcportal.courses.permissions import Permission


@requires(Permission.MANAGE)
@once
def people(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        secret = members.invite(course, valid(RoleForm(request.POST))["role"], user_of(request))
        link = request.build_absolute_uri(reverse("courses:join", args=[secret]))
        show_secret(
            request, "Send this link to one person. It works once, within seven days.", link
        )
        return redirect("courses:people", course.slug)
    context = {
        "members": course.memberships.select_related("user").order_by("role", "user__username"),
        "invitations": members.open_invitations().filter(course=course),
        "roles": Role.choices,
        "page": page_of(request, course.rights_changes.select_related("actor", "user"), size=20),
    }
    return render(request, "courses/people.html", context)


@requires(Permission.MANAGE)
@require_POST
def change_member(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    member = get_object_or_404(course.memberships, pk=pk)
    if "remove" in request.POST:
        members.remove_member(member, user_of(request))
        messages.success(request, f"Removed {member.user}.")
    elif (edit := RoleForm(request.POST).edit()).changes:
        members.change_role(member, edit, user_of(request))
        messages.success(request, f"Changed the role of {member.user}.")
    if member.user == request.user:
        return redirect("courses:list")
    return redirect("courses:people", course.slug)


@requires(Permission.MANAGE)
@require_POST
def revoke(request: HttpRequest, course: Course, pk: int) -> HttpResponse:
    members.revoke_invitation(get_object_or_404(course.invitations, pk=pk))
    return redirect("courses:people", course.slug)


@login_not_required
@once
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invitation := members.invitation_with(secret)):
        return render(request, "courses/join.html", status=404)
    if request.user.is_authenticated and members.has_nothing_to_gain(invitation, user_of(request)):
        return render(request, "courses/join.html", {"own_course": invitation.course})
    form = None if request.user.is_authenticated else SignUpForm(request.POST or None)
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "courses/join.html", {"invitation": invitation, "form": form})
    user = form.save(commit=False) if form else user_of(request)
    members.join(invitation, user)
    if form:
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect(invitation.course)
