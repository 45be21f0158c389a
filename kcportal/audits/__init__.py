"""People's verdicts on recommendations, and the queue that asks for them."""
