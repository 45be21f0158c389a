"""Each activity's nearest activities in its own language, as a sparse graph over a catalogue."""

from scipy import sparse

from kcportal.recommendations.catalogue import Catalogue
from recommender.ranking import Index


def graph_of(catalogue: Catalogue) -> sparse.csr_array:
    return catalogue.derived(_graph)


def nearest(catalogue: Catalogue, row: int) -> list[tuple[int, float]]:
    """Rows and their scores, best first."""
    graph = graph_of(catalogue)
    stretch = slice(*graph.indptr[row : row + 2])
    pairs = zip(graph.indices[stretch].tolist(), graph.data[stretch].tolist(), strict=True)
    return sorted(pairs, key=lambda pair: -pair[1])


def _graph(catalogue: Catalogue) -> sparse.csr_array:
    edges = Index(catalogue.vectors).graph.tocoo()
    kept = catalogue.languages[edges.row] == catalogue.languages[edges.col]
    return sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), edges.shape)
