"""The estimators: pure functions of frames and arrays that know no database."""
