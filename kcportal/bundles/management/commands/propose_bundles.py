from typing import Any

from django.core.management.base import CommandParser

from kcportal.bundles.proposals import Proposer
from kcportal.courses.permissions import Permission
from kcportal.recommendations.catalogue import complete_catalogue_of
from kcportal.recommendations.commands import ModelCommand


class Command(ModelCommand):
    permission = Permission.READ_CURATION
    help = "Propose bundles for the loose activities. One that fits nowhere is left out."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        self.add_format(parser)

    def handle(self, *, name: str, **options: Any) -> None:
        proposer = Proposer(complete_catalogue_of(self.course_with_model(name)))
        if not (proposals := proposer.propose()):
            self.note(proposer.why_none())
        rows = [
            (proposal.bundle.name if proposal.bundle else f"proposal-{number}", member.key)
            for number, proposal in enumerate(proposals, 1)
            for member in proposal.members
        ]
        self.write_rows(options["format"], ["bundle", "activity"], rows)
