import sys

from subdue_dist.common.cli import command
from tests.common import toy

sys.exit(command.main(command.Program("toy", "A toy.", toy)))
