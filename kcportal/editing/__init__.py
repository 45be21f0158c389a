"""Editing activities and topics by hand, in steps that can be undone."""
