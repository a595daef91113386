"""Anomalies: places that nearly match a normal pattern, for graphs and for trees."""
