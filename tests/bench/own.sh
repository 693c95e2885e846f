#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Time your own command on this machine's own storage: cold, with the oracle,
# with foreread and warm.  Run it as root, with the module loaded.
#
# usage: own.sh [-n RUNS] [-m MODEL] [-b BEFORE] COMMAND [ARGUMENT...]
#   -n  runs of each kind, of which the median is shown; default 5
#   -m  time this model; by default one is trained on the command itself
#   -b  a shell command to run before each run, such as "make clean" or a remount
#
# It drops the whole machine's page cache again and again, and it leaves the
# timed model in use.
set -euo pipefail
TOP=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$TOP/build/guest/bin:$PATH
# shellcheck source=tests/vm/guest.sh
. "$TOP/tests/vm/guest.sh"

runs=5 model='' before=true
while getopts n:m:b: option; do
	case $option in
	n) runs=$OPTARG ;;
	m) model=$OPTARG ;;
	b) before=$OPTARG ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
(($#)) || { sed -n '3,/^set/s/^# \?//p' "$0" >&2 && exit 2; }
command -v timed >/dev/null || make -s -C "$TOP" guest-tools

foreread status >/dev/null
work=$(mktemp -d)
switch=$(<"$SYSFS/enabled")
trap 'echo "$switch" >"$SYSFS/enabled"; rm -r "$work"' EXIT

sh -c "$before" >/dev/null
foreread record -o "$work/trace" -- "$@" >/dev/null
replay list "$work/trace" >"$work/pack"
[[ $model ]] || foreread train -o "${model:=$work/model}" "$work/trace"
foreread load "$model"

# median NAME ENABLED EMPTY_THE_CACHE TIMED_ARGUMENT...
median() {
	echo "$2" >"$SYSFS/enabled"
	for ((run = 0; run < runs; run++)); do
		sh -c "$before" >/dev/null
		"$3"
		timed "${@:4}" || exit
	done | sort -n | awk -v name="$1" -v middle=$(((runs + 1) / 2)) \
		'NR == middle { printf "%-9s %9.1f ms %7d ms of CPU\n", name, $1 / 1000, $2 / 1000 }'
}

median cold 0 drop_caches "$@"
median oracle 0 drop_caches -s "exec replay run / $work/pack" "$@"
median foreread 1 drop_caches "$@"
median warm 0 true "$@"
