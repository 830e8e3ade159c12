"""Command generators for the differential test. Each module here defines one `FAMILY`; see harness/family.py."""
