from .arrays import GraphArrays as GraphArrays
from .attributed.networkx_graphs import to_networkx as to_networkx
from .load import load_graph as load_graph
from .load import read_patterns as read_patterns
from .options import GraphSource as GraphSource
from .options import ReadOptions as ReadOptions
from .save import convert as convert
from .save import save_graph as save_graph
