"""Many questions at once, each answered only once for a course."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from django.conf import settings
from pydantic import BaseModel

from kcportal.common.errors import Refused
from kcportal.courses.models import Course
from kcportal.llm.consent import is_switched_on
from recommender.model import Progress, no_progress
from recommender.vectors import Floats

if TYPE_CHECKING:
    from kcportal.llm.endpoint import Endpoint

MOST_QUESTIONS = 5_000
_AT_ONCE = 4
_MOST_TOKENS = 600
_TEXTS_PER_EMBEDDING = 100

Shape = TypeVar("Shape", bound=BaseModel)


class Asker:
    def __init__(self, course: Course, progress: Progress = no_progress) -> None:
        self.course = course
        self.progress = progress
        self._asked = self._unusable = 0
        self._failure: Refused | None = None
        self.rejection = ""  # what the endpoint last said of a prompt that it would not take

    @cached_property
    def _endpoint(self) -> Endpoint:
        from kcportal.llm.endpoint import Endpoint  # its library is slow to load

        return Endpoint()

    def ask(self, prompts: Sequence[str], shape: type[Shape]) -> list[Shape | None]:
        """Like `try_asking`, but it is refused if no answer is of use."""
        answers = self.try_asking(prompts, shape)
        if answers and not any(answers):
            raise Refused(self.rejection or "The language model gave no usable answer.")
        return answers

    def try_asking(
        self, prompts: Sequence[str], shape: type[Shape], most_tokens: int = _MOST_TOKENS
    ) -> list[Shape | None]:
        """An answer to each prompt, or None where it was refused, cut off or malformed."""
        if len(prompts) > MOST_QUESTIONS:
            raise Refused(f"A language model is asked about {MOST_QUESTIONS:,} activities at most.")
        context = settings.LLM_MODEL, shape.model_json_schema()

        from kcportal.llm.endpoint import Rejected  # its library is slow to load

        endpoint = self._endpoint  # made before the threads, which share what it learns

        def complete(prompt: str) -> str:
            try:
                return endpoint.complete(prompt, shape, most_tokens)
            except Rejected as rejection:
                self.rejection = str(rejection)
                return ""

        answers = self._answers(prompts, context, complete)
        self._asked += len(answers)
        self._unusable += answers.count("")
        return [shape.model_validate_json(answer) if answer else None for answer in answers]

    def embed(self, texts: Sequence[str]) -> Floats | None:
        if not settings.LLM_EMBEDDING_MODEL:
            return None
        starts = range(0, len(texts), _TEXTS_PER_EMBEDDING)
        parts = [texts[start : start + _TEXTS_PER_EMBEDDING] for start in starts]
        answers = self._answers(parts, settings.LLM_EMBEDDING_MODEL, self._endpoint.embed)
        return np.vstack([json.loads(answer) for answer in answers])

    def remarks(self) -> list[str]:
        if not self._unusable:
            return []
        remark = (
            f"Of the language model's {self._asked:,} answers, {self._unusable:,} were refusals, "
            "cut off or malformed. Those activities count as having no KCs."
        )
        return [remark, self.rejection] if self.rejection else [remark]

    def _answers(
        self, questions: Sequence[Any], context: object, send: Callable[[Any], str]
    ) -> list[str]:
        """The answers, from the cache or the endpoint.

        Each is stored as it arrives, so that a failed run loses nothing that it paid for.
        One that is of no use is asked for again by the next run.
        """
        digests = [_digest(context, question) for question in questions]
        stored = self.course.llm_answers.filter(digest__in=digests).exclude(content="")
        known = dict(stored.values_list("digest", "content"))
        distinct = dict(zip(digests, questions, strict=True))
        missing = [(digest, distinct[digest]) for digest in distinct if digest not in known]

        with ThreadPoolExecutor(_AT_ONCE) as pool:
            for start in range(0, len(missing), _AT_ONCE):
                self.progress("Asking the language model", start / len(missing))
                if not is_switched_on(self.course):
                    raise Refused("The language model is switched off for this course.")
                if self._failure:  # the second ranker need not wait for the same timeouts
                    raise self._failure
                sent = {d: pool.submit(send, q) for d, q in missing[start : start + _AT_ONCE]}
                for digest, future in sent.items():
                    try:
                        known[digest] = content = future.result()
                    except Refused as failure:
                        self._failure = failure
                    else:
                        self.course.llm_answers.update_or_create(
                            digest=digest, defaults={"content": content}
                        )
        if self._failure and not known.keys() >= set(digests):
            raise self._failure
        return [known[digest] for digest in digests]


def _digest(context: object, question: object) -> str:
    return sha256(json.dumps([settings.LLM_URL, context, question]).encode()).hexdigest()
