"""Marking: from what students hand in to marks, by way of the judge and the marker."""
