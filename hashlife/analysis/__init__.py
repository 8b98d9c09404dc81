"""The studies: populations, censuses, fates and surveys."""

from hashlife.analysis.censuses import Census, census
from hashlife.analysis.counting import populations
from hashlife.analysis.fates import fate
from hashlife.analysis.findings import Survey
from hashlife.analysis.growth import Growth
from hashlife.analysis.objects import Tally
from hashlife.analysis.surveys import survey
from hashlife.analysis.verdict import Fate

__all__ = ["Census", "Fate", "Growth", "Survey", "Tally", "census", "fate", "populations", "survey"]
