"""The page that shows an explanation to a reviewer who knows no biometrics."""

from paraph.report.explanation.page import page, stored_page

__all__ = ["page", "stored_page"]
