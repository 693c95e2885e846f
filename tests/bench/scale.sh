#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# scale.sh FOLDER: train on made-up runs over 10,000 and 100,000 files, on one
# core.  Leaves the models and scale.jsonl in FOLDER.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

out=$1
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# Libraries of 100 files.  A run loads ten, one of them for sure, and skips one
# module of ten files in five, so that each file is in some eight runs.
write_logs() {
	awk -v libraries=$(($1 / 100)) -v folder="$work" 'BEGIN {
		srand(1)
		for (run = 0; run < libraries; run++) {
			file = folder "/" run ".log"
			for (n = 0; n < 10; n++) {
				library = n ? int(rand() * libraries) : run
				for (i = 0; i < 100; i++) {
					if (i % 10 == 0)
						skip = n && rand() < 0.2
					if (!skip)
						printf "1 open(\"/usr/lib/python3/dist-packages/library%d/" \
						       "part%d/module%d.pyc\", O_RDONLY) = 3\n",
						       library, i / 10, i >file
				}
			}
			close(file)
		}
	}'
}

for files in 10000 100000; do
	write_logs $files
	for log in "$work"/*.log; do
		"$BIN/foreread" import -o "${log%.log}.trace" "$log"
	done
	command time -o "$work/cost" -f '"seconds":%U,"peak_kib":%M' \
		"$BIN/foreread" train -o "$out/$files.model" "$work"/*.trace
	echo "{\"files\":$files,$(<"$work/cost"),\"bytes\":$(stat -c %s "$out/$files.model")}"
done >"$out/scale.jsonl"
