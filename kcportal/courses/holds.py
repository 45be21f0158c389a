from enum import StrEnum


class Hold(StrEnum):
    """Why an import was unsure that students may see an activity."""

    KIND = "kind"
    CONCEALED = "concealed"
    AFTER_EXERCISE = "after-exercise"
    AMONG_ANSWERS = "among-answers"
    TEST = "test"
    LEFT_OVER = "left-over"

    @property
    def label(self) -> str:
        return HOLDS[self]


HOLDS: dict[str, str] = {
    "kind": "It may be an exercise with its solution, and no example",
    "concealed": "Some of it was folded, tagged, marked or in a box of an unknown kind",
    "after-exercise": "It follows an exercise, and may be its answer",
    "among-answers": "It lies in a file, page or section of answers",
    "test": "It looks like a test",
    "left-over": "Its file is no longer read as having this example",
}
