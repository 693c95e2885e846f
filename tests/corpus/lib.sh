# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The table of workloads, for the build machine and the guest alike.

WORKLOADS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/workloads

# workload_names [SPLIT [KIND]]: one a line.  An empty argument matches all.
workload_names() {
	awk -v part="${1-}" -v kind="${2-}" '
		NF && !/^#/ && (part == "" || $2 == part) && (kind == "" || $3 == kind) { print $1 }
	' "$WORKLOADS"
}

# workload_command NAME: for NAME-serial, the same without make's -j4.
workload_command() {
	local name command
	while read -r name _ _ command; do
		if [[ $name == "${1%-serial}" ]]; then
			[[ $name == "$1" ]] || command=${command// -j4/}
			printf '%s\n' "$command"
			return
		fi
	done <"$WORKLOADS"
	echo "no workload '$1' in $WORKLOADS" >&2
	return 1
}

# workload_run ROOT NAME [WRAPPER...]: a WRAPPER such as "foreread record -o T --"
# is started outside the root.
workload_run() {
	local root=$1 command
	command=$(workload_command "$2") || return
	shift 2
	"$@" env -i PATH=/usr/bin HOME=/tmp LANG=C.UTF-8 "$(command -v chroot)" "$root" \
		/bin/sh -c "$command"
}

# workload_restore ROOT NAME: remove what that workload has left behind.
#
# Builds only add files, and everything in a pristine /src is as old as the stamp.
workload_restore() {
	local root=${1:?} tree
	for tree in $(workload_command "$2" | grep -o '/src/[^/ ]*' | sort -u); do
		find "$root$tree" -mindepth 1 -newer "$root/src/.stamp" \
			\( ! -type d -o -empty \) -delete || return
	done
	[[ ! -d $root/usr/share/gdb ]] || find "$root/usr/share/gdb" -path '*/__pycache__*' -delete || return
	find "$root/tmp" -mindepth 1 -delete
}
