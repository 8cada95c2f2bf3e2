"""Scoring ratings on games that they had not seen."""
