"""Schimke, Vielhauer and Dittmann (2004): an edit distance between strings of pen events."""

from paraph.methods.events.alphabet import EVENT_SETS, EVENTS, EventString
from paraph.methods.events.method import Events

__all__ = ["EVENTS", "EVENT_SETS", "EventString", "Events"]
