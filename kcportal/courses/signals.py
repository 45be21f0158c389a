from django.dispatch import Signal

# Sent with `course`, inside the transaction that added, changed or deleted some of its activities.
activities_changed = Signal()

# Sent with `course`, for apps to delete at once whatever still leads into it. One that leaves
# many rows behind answers with their number.
course_deleted = Signal()
