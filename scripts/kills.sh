#!/bin/sh
# Kills a loaded server again and again, then compares its log with the clients' own record. docs/durability.md has the method.
# Usage: scripts/kills.sh [kills] [calls] [seed]
set -eu
kills=${1:-50} calls=${2:-500000} seed=${3:-$(date +%s)}
case $kills$calls$seed in *[!0-9]*) echo "Usage: $0 [kills] [calls] [seed], all in digits" >&2 && exit 2 ;; esac
if [ "$kills" -lt 1 ] || [ "$kills" -gt 1000 ] || [ "$calls" -lt 100 ] || [ "$calls" -gt 2000000 ]; then
  echo "Give 1 to 1000 kills and 100 to 2000000 calls" >&2 && exit 2
fi

cd "$(dirname "$0")/.."
exec ./mvnw --batch-mode --quiet -Dquick -pl src/it -am verify -Dtest=NONE -Dsurefire.failIfNoSpecifiedTests=false \
  -Dit.test='KillsIT#everyCallThatBeganHasOneEntry' -Dfailsafe.failIfNoSpecifiedTests=false \
  -Dkills="$kills" -Dcalls="$calls" -Dseed="$seed"
