from . import anomalies as anomalies
from . import contrast as contrast
from . import finding as finding
from . import subtrees as subtrees
from . import summary as summary
