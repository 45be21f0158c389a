"""The portal's first example beside those of two text searches, for a reader to judge blind.

`sheet` writes sheet.md for the reader, and key.json, which the reader must not see. The reader
writes grades.json: for each label in the sheet, such as "7b", one of `GRADES`. `score` counts them.
"""

import argparse
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from tabulate import tabulate

from tests.portal import Portal

Row = dict[str, Any]

GRADES = ("best", "fair", "no", "solution")
CHALLENGES = 40
TOPIC_BONUS = 0.1  # added to the cosine of an example from the challenge's own topic
SHOWN = 1_500  # characters of a statement or a program


def portal_results(source: Path) -> tuple[list[Row], dict[str, list[str]]]:
    """Return a course's activities, and the ids in each one's list."""
    with TemporaryDirectory() as folder:
        portal = Portal(Path(folder))
        portal.manage("migrate")
        portal.manage("import_course", "course", source)
        portal.manage("train", "course")
        exported = portal.manage("export_course", "course", "--format", "jsonl")
        matches = portal.manage("recommend", "course", "--kind", "example", "--format", "json")
    lists: dict[str, list[str]] = {}
    for match in json.loads(matches):
        lists.setdefault(match["activity"], []).append(match["recommended"])
    return [json.loads(line) for line in exported.split("\n") if line], lists


def searches(challenges: list[Row], examples: list[Row]) -> dict[str, list[Row]]:
    """Return each search's first example for each challenge."""
    from sentence_transformers import SentenceTransformer

    texts = [
        "\n".join([row["title"], row["statement"], row["code"] or row["starter"]])
        for row in challenges + examples
    ]
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    vectors = {
        "TF-IDF": TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray(),
        "all-MiniLM-L6-v2": model.encode(texts, normalize_embeddings=True),
    }
    same_topic = np.array([[c["topic"] == e["topic"] for e in examples] for c in challenges])
    firsts = {}
    for name, rows in vectors.items():
        cosines = rows[: len(challenges)] @ rows[len(challenges) :].T
        firsts[name] = [examples[at] for at in (cosines + TOPIC_BONUS * same_topic).argmax(axis=1)]
    return firsts


def described(heading: str, row: Row) -> str:
    code = (row["code"] or row["starter"])[:SHOWN]
    return f"{heading}: {row['title']}\n\n{row['statement'][:SHOWN]}\n\n````\n{code}\n````\n"


def write_sheet(source: Path, folder: Path) -> None:
    rng = random.Random(0)
    rows, lists = portal_results(source)
    examples = {row["id"]: row for row in rows if row["kind"] == "example" and not row["hold"]}
    challenges = [row for row in rows if row["kind"] == "challenge"]
    challenges = rng.sample(challenges, min(CHALLENGES, len(challenges)))
    firsts = searches(challenges, list(examples.values()))
    sheet = []
    key = []
    for at, challenge in enumerate(challenges):
        chosen = {name: found[at]["id"] for name, found in firsts.items()}
        listed = (each for each in lists.get(challenge["id"], []) if each in examples)
        chosen["KC Portal"] = next(listed, None)
        distinct = sorted(set(filter(None, chosen.values())))
        rng.shuffle(distinct)
        labels = {each: f"{at + 1}{'abc'[place]}" for place, each in enumerate(distinct)}
        sheet.append(described(f"# Challenge {at + 1}", challenge))
        sheet += [described(f"## {label}", examples[each]) for each, label in labels.items()]
        key.append({name: labels.get(each) for name, each in chosen.items()})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.md").write_text("\n".join(sheet))
    (folder / "key.json").write_text(json.dumps(key))


def score(folders: list[Path]) -> None:
    """Print the shares of first examples that help, and that are best.

    A challenge that the reader left ungraded asks for no program, and does not count.
    """
    graded: dict[str, list[dict[str, str]]] = {}
    for folder in folders:
        grades = json.loads((folder / "grades.json").read_text())
        assert set(grades.values()) <= set(GRADES)
        graded[folder.name] = [
            {name: grades.get(label, "no") for name, label in labels.items()}
            for labels in json.loads((folder / "key.json").read_text())
            if grades.keys() & labels.values()
        ]
    graded["All"] = [each for course in graded.values() for each in course]
    table = []
    for course, challenges in graded.items():
        for name in challenges[0]:
            own = [each[name] for each in challenges]
            best, fair, _, solution = (own.count(grade) / len(own) for grade in GRADES)
            table.append([course, len(own), name, best + fair, best, solution])
    print(tabulate(table, ["Course", "Challenges", "", "Helps", "Best", "Solves"], floatfmt=".2f"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)
    sheet_step = steps.add_parser("sheet")
    sheet_step.add_argument("source", type=Path, help="a course, as `import_course` takes it")
    sheet_step.add_argument("folder", type=Path)
    sheet_step.set_defaults(step=write_sheet)
    score_step = steps.add_parser("score")
    score_step.add_argument("folders", type=Path, nargs="+")
    score_step.set_defaults(step=score)
    options = vars(parser.parse_args())
    options.pop("step")(**options)
