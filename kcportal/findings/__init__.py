"""The one list of things to do in a course, and filling its gaps from other courses."""
