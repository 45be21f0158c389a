from enum import StrEnum


class Hold(StrEnum):
    """Why an import was unsure that students may see an activity."""

    KIND = "kind"
    CONCEALED = "concealed"
    AFTER_EXERCISE = "after-exercise"
    AMONG_ANSWERS = "among-answers"
    TEST = "test"

    @property
    def label(self) -> str:
        return HOLDS[self]


HOLDS: dict[str, str] = {
    "kind": "It came as an example, but reads like an exercise with its solution",
    "concealed": "Its code was folded, tagged, marked or in a box of an unknown kind",
    "after-exercise": "It follows an exercise, and may be its answer",
    "among-answers": "It lies in a file, page or section of answers",
    "test": "It looks like a test",
}
