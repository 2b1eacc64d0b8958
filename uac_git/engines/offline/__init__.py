"""The engine that needs no model: verbatim facts, and records from plain English."""

from uac_git.engines.offline.engine import OfflineEngine

__all__ = ["OfflineEngine"]
