"""Environments, one family to a module."""
