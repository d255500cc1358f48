"""Rendering. Nothing here decides anything."""
