"""Policies, one family to a module."""
