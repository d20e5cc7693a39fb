"""Templates, decisions and galleries. Pure: no input, output or clock."""

from paraph.matching.decision import Decision, Reason, Security, threshold_for
from paraph.matching.enrollment import enroll
from paraph.matching.gallery import Gallery
from paraph.matching.quality import Quality
from paraph.matching.search import Candidate, Identification
from paraph.matching.template import Template
from paraph.matching.usability import check_usable

__all__ = [
    "Candidate",
    "Decision",
    "Gallery",
    "Identification",
    "Quality",
    "Reason",
    "Security",
    "Template",
    "check_usable",
    "enroll",
    "threshold_for",
]
