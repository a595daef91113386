import sys

from subdue_dist.common.cli import command

COMMANDS = {
    "count": "list the numbers of a range, as splittable tasks",
    "fail": "fail on one rank",
    "copy": "copy the input to the output",
    "add": "add numbers in a kernel",
}

sys.exit(command.main(command.Program("toy", "A toy.", "tests.common.toy", COMMANDS)))
