"""Summaries: a few patterns, chosen together by description length, for graphs and for trees."""
