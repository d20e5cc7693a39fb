"""Evaluations and reproductions, as tables for the terminal and as a page."""
