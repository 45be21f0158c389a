"""Are the rails selective and faithful? Usage: python -m benchmarks.explanations COURSE.jsonl"""

import json
import random
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import mean

from recommender.explanation import explain
from recommender.methods import train
from recommender.model import Document
from recommender.patterns.places import places
from recommender.patterns.skills import GROUPS, NAMED_SKILLS
from recommender.syntax import Node, Program, parse
from recommender.syntax.tree import Block, Compound


@dataclass(frozen=True)
class Pruned(Document):
    """A program without the statements on some lines. A deleted header leaves its body behind."""

    deleted: frozenset[int] = frozenset()

    @cached_property
    def tree(self) -> Program:
        program = parse(self.code, self.language)
        for node in reversed(list(program.walk())):
            if isinstance(node, Block):
                node.statements = [kept for each in node.statements for kept in self._left_of(each)]
        return program

    def _left_of(self, statement: Node) -> list[Node]:
        if statement.span.first_line not in self.deleted:
            return [statement]
        clauses = [each for each in (statement, *statement.children) if isinstance(each, Compound)]
        return [step for clause in clauses for step in clause.body.statements]


def main(path: str) -> None:
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    fields = [[row[n] for n in ("code", "language", "title", "statement", "topic")] for row in rows]
    documents = [Document(*each) for each in fields]
    model = train(documents)
    rng = random.Random(0)
    encoded = [model.encode(document) for document in documents]
    coverage = []
    by_top = []
    by_chance = []
    for at, own in enumerate(encoded):
        others = [
            e for e, row in zip(encoded, rows, strict=True) if row["kind"] != rows[at]["kind"]
        ]
        match = max(others, key=lambda other: own.vector.dot(other.vector))
        rails = [p.rails[0] for p in explain(GROUPS, own, match) if p.group in NAMED_SKILLS]
        code_lines = {line for mark in own.marks for line in mark.lines}
        coverage.append(len(set().union(*rails[:3])) / len(code_lines))

        starts = sorted(
            {p.node.span.first_line for p in places(documents[at].tree) if p.is_statement}
        )
        top = [line for line in starts if line in rails[0]]
        trials = [top, *(rng.sample(starts, len(top)) for _ in range(10))]
        pruned = [
            model.encode(Pruned(*fields[at], deleted=frozenset(lines))).vector for lines in trials
        ]
        drops = [own.vector.dot(match.vector) - each.dot(match.vector) for each in pruned]
        by_top.append(drops[0])
        by_chance.append(mean(drops[1:]))
    print(f"The top three KCs cover {mean(coverage):.0%} of the lines that hold a pattern.")
    print(f"Deleting the top KC's statements lowers the score by {mean(by_top):.3f},")
    print(
        f"and as many random ones by {mean(by_chance):.3f}: {mean(by_top) / mean(by_chance):.2f}x."
    )


if __name__ == "__main__":
    main(sys.argv[1])
