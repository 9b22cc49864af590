#!/bin/sh
# Usage: recover.sh FILES. Kills a job that has counted so many files, and times its recovery.
set -eu
# The job has a session of its own, so it kills its own processes and no others.
setsid --fork --wait weir run -q --memory 4G --spool . -o log -- \
    ./descriptors create "$1" 'kill -KILL 0' || true
# The kernel takes a moment to end them all.
sleep 0.3
test ! -e log
date '+bench-start %s.%N' >&2
weir recover --spool .
date '+bench-stop %s.%N' >&2
test -s log
