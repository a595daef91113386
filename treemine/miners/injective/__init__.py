"""The miner of induced and embedded patterns, whose nodes all map to different nodes."""
