"""The steps of a night, which the jobs put together."""
