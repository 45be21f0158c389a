from django.dispatch import Signal

# Sent with `course`, inside the transaction that added, changed or deleted some of its activities.
activities_changed = Signal()
