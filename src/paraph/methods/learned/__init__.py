"""An edit distance whose symbols and costs come from a small network."""

from paraph.methods.learned.method import Encoding, Learned

__all__ = ["Encoding", "Learned"]
