"""Source code, as syntax trees."""
