"""A child process starts here."""

import sys

from sim.spread.inside import serve

serve(*map(int, sys.argv[1:]))
