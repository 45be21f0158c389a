"""A course as a test of retrieval.

It is asked for bundle-mates if it has bundles. If not, every second activity loses its topic and
looks for one of that topic among the rest.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from recommender.model import Document
from recommender.ranking import Index


class Trial:
    def __init__(self, rows: list[dict[str, Any]], shows_topics: bool = False) -> None:
        self.has_bundles = any(row.get("bundle") for row in rows)
        keys = np.array([row.get("bundle" if self.has_bundles else "topic") or "" for row in rows])
        is_challenge = np.array([row.get("kind") == "challenge" for row in rows])
        self.is_query = is_challenge if self.has_bundles else np.arange(len(rows)) % 2 == 1
        self.documents = [
            Document(
                *(row.get(name) or "" for name in ("code", "language", "title", "statement")),
                topic=row.get("topic")
                if self.has_bundles or shows_topics or not is_query
                else None,
                starter=row.get("starter") or "",
            )
            for row, is_query in zip(rows, self.is_query, strict=True)
        ]
        self.candidates = np.flatnonzero(~self.is_query)
        is_answerable = (keys != "") & np.isin(keys, keys[self.candidates])
        self.queries = np.flatnonzero(self.is_query & is_answerable)
        self.is_right = keys[self.queries, None] == keys[self.candidates]

    @classmethod
    def of(cls, path: Path, shows_topics: bool = False) -> "Trial":
        lines = path.read_text("utf-8").rstrip("\n").split("\n")
        return cls([json.loads(line) for line in lines], shows_topics)

    def scores(self, index: Index) -> np.ndarray:
        """Of queries by candidates."""
        return (index.rows[self.queries] @ index.rows[self.candidates].T).toarray()

    def mean_reciprocal_rank(self, index: Index) -> float:
        """Ties count against the ranker."""
        scores = self.scores(index)
        best_right = (scores * self.is_right).max(axis=1, keepdims=True)
        return float(np.mean(1 / (1 + ((scores >= best_right) & ~self.is_right).sum(axis=1))))
