"""XML, parsed with no entities and within the limits."""

from io import StringIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from paraph.errors import FormatError
from paraph.formats.limits import MAX_DEPTH, check
from paraph.signature import MAX_POINTS

_MAX_TAGS = 24 * MAX_POINTS


def parse(text: str) -> Element:
    """Return the root, with namespaces taken off every name: producers disagree on them."""
    check(text.count("<"), _MAX_TAGS, "XML tags")
    depth = 0
    try:
        for event, element in iterparse(StringIO(text.lstrip()), ("start", "end")):
            depth += 1 if event == "start" else -1
            check(depth, MAX_DEPTH, "levels of nesting")
            element.tag = element.tag.rpartition("}")[2]
    except DefusedXmlException:
        raise FormatError("declares XML entities, which are not read") from None
    except (ParseError, UnicodeError) as error:
        raise FormatError(f"is not well-formed XML: {error}") from None
    root: Element = element
    return root
