"""Courses, their members, topics and activities."""
