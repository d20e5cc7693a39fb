"""XML, parsed with no entities and within the limits."""

from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from paraph.errors import FormatError
from paraph.formats.limits import MAX_DEPTH, check
from paraph.signature import MAX_POINTS

MAX_TAGS = 24 * MAX_POINTS
_MAX_ATTRIBUTES = 200_000
_MAX_NAMESPACE = 200


def parse(text: str, max_tags: int = MAX_TAGS) -> Element:
    """Return the root, with namespaces taken off every name: producers disagree on them."""
    check(count_tags(text), max_tags, "XML tags")
    check(text.count("="), _MAX_ATTRIBUTES, "XML attributes")
    text = text.lstrip()
    try:
        refuse_expansions(text)
        root = fromstring(text)
    except (expat.ExpatError, ParseError, UnicodeError) as error:
        raise FormatError(f"is not well-formed XML: {error}") from None
    level, depth = [root], 0
    while level:
        check(depth := depth + 1, MAX_DEPTH, "levels of nesting")
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level if len(element) for child in element]
    return root


def count_tags(text: str) -> int:
    return text.count("<") + text.count("/>")  # <a/> is <a></a>.


def refuse_expansions(document: str | bytes) -> None:
    """Refuse what a parser would repeat in every element: a DTD's text, or a long namespace.

    defusedxml checks neither a DTD's default attributes nor namespaces, and parses in Python.
    """

    def doctype(_name: str, _system: object, _public: object, has_declarations: bool) -> None:
        if has_declarations:
            raise FormatError("declares XML entities or a DTD, which are not read")

    def namespace(_prefix: object, uri: str | None) -> None:
        check(len(uri or ""), _MAX_NAMESPACE, "characters in an XML namespace")

    parser = expat.ParserCreate(namespace_separator="}")
    parser.StartDoctypeDeclHandler, parser.StartNamespaceDeclHandler = doctype, namespace
    parser.Parse(document, True)
