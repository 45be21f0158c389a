"""Model versions, vectors, ranked lists and the rails that explain them."""
