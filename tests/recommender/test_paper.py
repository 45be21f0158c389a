import numpy as np
import torch

from recommender.discovery.loop import export
from recommender.discovery.sann import Sann
from recommender.discovery.vae import ContextVae
from recommender.methods.paper import PaperModel
from recommender.patterns.subtrees import subtrees
from recommender.patterns.vocabulary import Vocabulary
from recommender.syntax import parse
from tests.programs import DOCUMENTS


@torch.no_grad()
def test_numpy_applies_the_networks_as_torch_does():
    torch.manual_seed(0)
    patterns = subtrees(DOCUMENTS[2].tree)
    vocabulary = Vocabulary.of([patterns])
    sann, vae = Sann(*vocabulary.sizes, topics=2), ContextVae().eval()
    model = PaperModel(export(sann, "sann.") | export(vae, "vae."), {})

    embedded, attention = model.attend(vocabulary.index(patterns))
    expected, expected_attention = sann.parts([vocabulary.index(patterns)])

    np.testing.assert_allclose(embedded, expected[0], atol=1e-5)
    np.testing.assert_allclose(attention, expected_attention[0, :, 0], atol=1e-5)
    np.testing.assert_allclose(model.latent(embedded), vae(expected)[0][0], atol=1e-5)


def test_names_literals_and_commutative_order_are_normalised_away():
    one, other = (subtrees(parse(code, "python")) for code in ("a = b * 7", "cost = 12 * n"))
    assert [pattern.shape for pattern in one] == [pattern.shape for pattern in other]
