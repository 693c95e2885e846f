#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put a trace of every workload in the cache, as SPLIT/KIND/NAME.trace; print the folder.
#
# $FOREREAD names the command that imports them; by default it is built.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"
# shellcheck source=tests/corpus/lib.sh
. "$TOP/tests/corpus/lib.sh"

CALLS='%process,/^(open|creat|rename|link),chdir,fchdir'

# With -y, strace names files as it sees them itself, so it has to run in the root.
lend_strace() {
	local strace
	strace=$(command -v strace) || die "strace is missing; run tests/vm/host.sh"
	mkdir strace
	ldd "$strace" | grep -o '/[^ ]*' | xargs cp -t strace "$strace"
	mv strace/ld-*.so* strace/ld.so
}

record() {
	as_root "$TOP/tests/corpus/sandbox.sh" "$root/root" "$PWD:/mnt" \
		/mnt/strace/ld.so --library-path /mnt/strace /mnt/strace/strace \
		-f -y -ttt --seccomp-bpf -e "trace=$CALLS" -o "/mnt/$1.log" \
		/bin/sh -c "$(workload_command "$1")"
}

record_all() {
	cd "$1"
	lend_strace
	for name in $(workload_names ''); do
		say "$name"
		record "$name" >/dev/null || die "$name failed"
	done
	rm -r strace
}

import_all() {
	local name split kind
	words "$WORKLOADS" | while read -r name split kind _; do
		mkdir -p "$1/$split/$kind"
		"$FOREREAD" import --root "$root/root" --cwd / -o "$1/$split/$kind/$name.trace" \
			"$logs/$name.log"
	done
}

root=$("$TOP/tests/corpus/root.sh")
recipe=$CALLS$(stat -c %y "$root.stamp"; words "$WORKLOADS"; declare -f record)
logs=$(cached corpus-logs "$recipe" record_all)

if [[ ! ${FOREREAD-} ]]; then
	make -s -C "$TOP" -j"$(nproc)" foreread >&2
	FOREREAD=$TOP/foreread
fi
# Only the importer's own sources count, so that other changes leave the traces in place.
recipe=$(stat -c %y "$logs.stamp"; cat "$TOP"/{uapi/trace.h,userspace/strace/*.[ch]})
cached corpus "$recipe" import_all
