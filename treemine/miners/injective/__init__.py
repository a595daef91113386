"""The miner of induced and embedded patterns, whose nodes all map to different nodes."""

from treemine.miners.injective.worker import InjectiveMiner as miner

__all__ = ["miner"]
