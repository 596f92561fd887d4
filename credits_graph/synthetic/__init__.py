"""Seeded synthetic graphs."""
