"""Shooting percentages: shrinkage, forecasts and rest-of-season projections."""
