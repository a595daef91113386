"""The driver of a listing of patterns, for graphs and for trees."""
