"""Self-contained HTML pages, from the Jinja files in `templates/`."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("paraph.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, /, **values: Any) -> str:
    """Fill in a template, which usually extends `base.html`. All but `Markup` is escaped."""
    return _TEMPLATES.get_template(template).render(values)
