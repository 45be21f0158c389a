"""Speed and memory of every command and address, on courses of several sizes."""

import argparse
import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tabulate import tabulate

from benchmarks.class_log import write_log
from benchmarks.contention import with_longest_wait
from benchmarks.corpus import Row, course_rows
from benchmarks.measuring import COURSE, cost_of, inside, seconds, write_rows
from tests.portal import ROOT, Portal

PARTS = ("commands", "pages", "copying", "submissions", "embedding")
NOT_ABOUT_A_COURSE = {"serve", "work", "migrate", "reset_password"}
EMBEDDED = 3_000


def measure(portal: Portal, *arguments: Any) -> str:
    cost, wait = with_longest_wait(portal, partial(cost_of, portal, *arguments))
    label = " ".join(each for each in arguments if isinstance(each, str) and each != COURSE)
    print(f"  {label[:70]}: {cost}; others wait {wait:.2f} s", flush=True)
    return str(arguments[0])


def build(portal: Portal, rows: list[Row]) -> Iterator[str]:
    """Yields the name of each command that it has timed."""
    source = write_rows(portal.folder / "course.jsonl", rows)
    log = write_log(portal.folder / "log.csv", rows, max(1_000, min(2 * len(rows), 5_000)))
    portal.manage("migrate")
    things = inside(portal, "large_course", "begin")
    yield measure(portal, "import_course", COURSE, source)
    yield measure(portal, "train", COURSE)
    yield measure(portal, "propose_bundles", COURSE)
    inside(portal, "large_course", "curate", things["long"])
    yield measure(portal, "curriculum_map", COURSE)
    yield measure(portal, "import_submissions", COURSE, log)
    yield measure(portal, "mistakes", COURSE, "--format", "csv")
    yield measure(portal, "find_kcs", COURSE)
    things = inside(portal, "large_course", "finish", things, str(source))
    (portal.folder / "things.json").write_text(json.dumps(things))


def other_commands(portal: Portal) -> Iterator[str]:
    yield measure(portal, "recommend", COURSE, "--format", "csv")
    for export in ("jsonl", "imscc", "kcs"):
        yield measure(
            portal,
            "export_course",
            COURSE,
            "--format",
            export,
            "--output",
            portal.folder / "export",
        )
    yield measure(portal, "export_submissions", COURSE, "--format", "csv")
    yield measure(portal, "evaluate", COURSE)
    with TemporaryDirectory() as folder:
        yield measure(portal, "backup", backup := Path(folder, "backup.zip"))
        print("  restore:", cost_of(Portal(Path(folder)), "restore", backup))
        yield "restore"


def copying(portal: Portal) -> None:
    steps = {
        "copy": "from kcportal.exchange.copying import copy_course;"
        f"course = Course.objects.get(slug='{COURSE}');"
        "copy_course(course, 'Copy', User.objects.get(username='judge'))",
        "deletion": "from kcportal.courses import actions, staging;"
        "actions.delete_course(Course.objects.get(slug='copy')); staging.purge_what_is_due()",
    }
    for name, code in steps.items():
        took, wait = with_longest_wait(portal, partial(seconds, partial(portal.python, code)))
        print(f"  {name}: {took:.1f} s; others wait {wait:.2f} s", flush=True)


def report_pages(walks: dict[int, dict[str, Any]]) -> None:
    """The slowest first."""
    labels = sorted(
        walks[max(walks)]["times"], key=lambda label: -walks[max(walks)]["times"][label]
    )
    rows = [[label, *(walk["times"][label] for walk in walks.values())] for label in labels]
    rows.append(["The process's peak, MB", *(walk["megabytes"] for walk in walks.values())])
    print(tabulate(rows, ["Milliseconds", *map(str, walks)], floatfmt=".0f"))


def submissions(folder: Path, rows: list[Row]) -> None:
    for size in (20_000, 200_000):
        print(f"{size:,} submissions")
        with TemporaryDirectory(dir=folder) as own:
            (portal := Portal(Path(own))).manage("migrate")
            measure(
                portal, "import_submissions", COURSE, write_log(Path(own, "log.csv"), rows, size)
            )
            measure(portal, "find_kcs", COURSE)


def embedding(rows: list[Row]) -> None:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    sample = [row["code"] for row in random.Random(0).sample(rows, EMBEDDED)]
    took = seconds(lambda: model.encode(sample))
    print(f"all-MiniLM-L6-v2 takes {1000 * took / EMBEDDED:.1f} s for each 1,000 programs")


def main(folder: Path, sizes: list[int], parts: list[str], sources: list[Path], only: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (corpus := folder / "corpus.jsonl").exists():
        write_rows(corpus, course_rows(50_000, sources))
    rows = [json.loads(line) for line in corpus.read_text().splitlines()]
    walks = {}
    for size in sizes:
        print(f"{size:,} activities", flush=True)
        (own := folder / str(size)).mkdir(exist_ok=True)
        portal = Portal(own)
        is_new = not (own / "things.json").exists()
        timed = set(build(portal, rows[:size])) if is_new else set()
        things = json.loads((own / "things.json").read_text())
        if "commands" in parts:
            timed.update(other_commands(portal))
            commands = {path.stem for path in ROOT.glob("kcportal/*/management/commands/[a-z]*.py")}
            assert not is_new or commands - timed == NOT_ABOUT_A_COURSE, commands - timed
        if "pages" in parts:
            walks[size] = inside(portal, "walk", "walk", things, only)
        if "copying" in parts:
            copying(portal)
    if walks:
        report_pages(walks)
    if "submissions" in parts:
        submissions(folder, rows)
    if "embedding" in parts:
        embedding(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the courses, which a second run reuses")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1_000, 10_000, 50_000])
    parser.add_argument("--parts", choices=PARTS, nargs="*", default=PARTS)
    parser.add_argument("--sources", type=Path, nargs="*", default=[], help="folders of more code")
    parser.add_argument("--only", default="", help="a regular expression for the addresses to time")
    main(**vars(parser.parse_args()))
