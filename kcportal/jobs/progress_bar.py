from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from recommender.model import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A job's progress on standard error."""
    with tqdm(total=1, bar_format="{desc:34} {percentage:3.0f}%|{bar}| {elapsed}") as bar:

        def show(stage: str, done: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(done - bar.n)

        yield show
        show("Done", 1)
