"""The forecast rating: earlier seasons and a box-score prior, then plus-minus."""
