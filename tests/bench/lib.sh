# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by the benchmarks' scripts on the build machine.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../vm/lib.sh"
# shellcheck source=tests/corpus/lib.sh
. "$TOP/tests/corpus/lib.sh"
cd "$TOP" || exit
unset MAKEFLAGS

BIN=$TOP/build/guest/bin

build_tools() {
	mkdir -p build
	flock build/lock make -s -j"$(nproc)" guest-tools
}

# record KERNEL FOLDER WORKLOAD...: FOLDER/WORKLOAD.trace, recorded in a guest.
record() {
	tests/vm/run.sh -k "$1" -c 1 -w -t 3600 -s 900 -o "$2" tests/bench/record.sh "${@:3}" >&2
}

# train FOLDER TRACE...: what files.sh needs to know of the training runs.
train() {
	"$BIN/foreread" train -o "$1/model" "${@:2}"
	"$BIN/replay" list "${@:2}" >"$1/train.pack"
}

# measure KERNEL FOLDER STORAGE METHODS WORKLOAD...: adds to FOLDER/results.jsonl.
measure() {
	local images=(-w) inside=()
	[[ $3 != squashfs-* ]] || images+=(-d "$(tests/vm/image.sh squashfs)")
	[[ $3 != *+large ]] || images=(-d "$(tests/bench/large/image.sh)")
	# As a container has it: the module's workers cannot see the mount.
	[[ $3 != overlay-* ]] || inside=(unshare --mount)
	tests/vm/run.sh -k "$1" -v "${images[@]}" -m 4G -t 7200 -s 0 -o "$2" \
		"${inside[@]}" tests/bench/files.sh "${@:3}"
}
