"""A log of submissions in any number, made by damaging real programs."""

import csv
import random
import re
from pathlib import Path

PROBLEMS = 50
SLIPS = {
    " == ": " != ",
    " < ": " <= ",
    " + ": " - ",
    " and ": " or ",
    "0": "1",
    "return ": "",
    "(": "((",
}


def write_log(path: Path, rows: list[dict[str, str]], attempts: int) -> Path:
    """Each student tries each problem twice, and no two hand in the same text."""
    rng = random.Random(0)
    problems = [row for row in rows if row["language"] == "python"][: min(PROBLEMS, attempts // 40)]
    with path.open("w", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(["student", "problem", "time", "score", "code"])
        for number in range(attempts):
            student, step = divmod(number, 2 * len(problems))
            problem = problems[step // 2]
            code = re.sub(r"\bself\b", f"self{student}", problem["code"]) + f"\n# {number}"
            is_correct = rng.random() < (0.7 if step % 2 else 0.3)
            if not is_correct:
                slip = rng.choice([each for each in SLIPS if each in code])
                code = code.replace(slip, SLIPS[slip], 1)
            writer.writerow([student, problem["id"], 1_700_000_000 + number, int(is_correct), code])
    return path
