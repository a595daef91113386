from .load import load_forest as load_forest
from .markup.elements import named_as_in as named_as_in
from .options import ReadOptions as ReadOptions
from .options import Source as Source
from .patterns import parse_pattern as parse_pattern
from .save import convert as convert
from .save import save_forest as save_forest
