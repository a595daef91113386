from . import subtrees as subtrees
