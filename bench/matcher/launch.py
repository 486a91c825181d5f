"""Runs a command for at most SECONDS of processor time: launch.py SECONDS COMMAND...

Prints its exit status, processor seconds and peak megabytes. A child's peak starts at its parent's
size, so the parent has to be a small process such as this.
"""

import math
import os
import resource
import sys

budget, command = float(sys.argv[1]), sys.argv[2:]
child = os.posix_spawn(command[0], command, os.environ)
if budget < math.inf:
    limit = max(1, math.ceil(budget))
    resource.prlimit(child, resource.RLIMIT_CPU, (limit, limit))
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
