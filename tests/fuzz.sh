#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fuzz.sh LIBFUZZER_OPTION...: run each fuzzer, or those named in $FUZZERS.
# What makes one fail is left in build/fuzz.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/vm/lib.sh"
cd "$TOP"

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The stored files of the current formats, in the forms that the fuzzers take.
seed_model() {
	local names size
	zstd -dc tests/formats/1.model.zst >"$work/model"
	size=$(stat -c %s "$work/model")
	names=$(od -An -tu4 -j24 -N36 "$work/model" | xargs |
		awk '{ print $1 * 128 + $2 * 24 + ($3 + $6 + $7) * 4 + ($4 + $5 + $8) * 8 + $9 }')
	{ head -c 128 "$work/model" && tail -c "+$((size - names + 1))" "$work/model"; } >"$1/seed"
}

seed_trace() {
	{ head -c 16 tests/formats/1.trace && tail -c +17 tests/formats/1.trace | zstd -dc; } >"$1/seed"
}

for name in ${FUZZERS:-$(basename -s .c userspace/tests/fuzz_*.c | sed s/^fuzz_//)}; do
	mkdir "$work/$name.d"
	if [[ $(type -t "seed_$name") ]]; then
		"seed_$name" "$work/$name.d"
	else
		cp "userspace/tests/seeds/$name"/* "$work/$name.d"
	fi
	G_SLICE=always-malloc "build/fuzz/userspace/tests/fuzz_$name" -max_len=16384 -timeout=20 \
		-artifact_prefix=build/fuzz/ "$@" "$work/$name.d" 2>"$work/log" ||
		{ tail -n 60 "$work/log" && exit 1; }
	echo "$name: $(grep -w DONE "$work/log")"
done
