from django.dispatch import Signal

# Sent with `user`. Whoever held the account before may have linked a sign-in of their own to it.
was_shut_out = Signal()


# Sent with `users`. An app answers with their linked sign-ins, each as a user's number and a label.
listing_links = Signal()
