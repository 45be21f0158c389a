"""The algorithms: plain data in and out, with no Django and no database."""
