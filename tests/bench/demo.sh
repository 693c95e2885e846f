#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# demo.sh [--quick] [KERNEL]: time cold runs on a slow disk: stock, with no model, and with one.
# --quick takes two small workloads.  It fails unless most first touches were fetched.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

# The guest has one CPU, so the build has one job.
workloads=(py-science build-ed-serial)
if [[ ${1-} == --quick ]]; then
	workloads=(py-config build-tinycdb)
	shift
fi
kernel=${1:-6.12}
out=$TOP/build/demo/$kernel
rm -rf "$out"
mkdir -p "$out"

build_tools
say "recording in a guest with Linux $kernel:"
for name in "${workloads[@]}"; do
	say "  $(workload_command "$name")"
done
record "$kernel" "$out" "${workloads[@]}"
say "training"
train "$out" "$out"/*.trace
say "timing on a disk of 1 ms and 250 MiB/s, in virtual time"
measure "$kernel" "$out" ext4-1ms cold,no-model,foreread,warm "${workloads[@]}"

jq -rs 'group_by(.workload)[] | INDEX(.method) as {$cold, "no-model": $plain, $foreread, $warm} |
	def gain: "\(.ms | round) ms, \(100 * ($cold.ms - .ms) / ($cold.ms - $warm.ms) | round)% of the stall gone";
	($foreread.counters | .files_used //= 0 | .files_late //= 0) as $c |
	"\n\($cold.workload)",
	"  stock     \($cold.ms | round) ms",
	"  no model  \($plain | gain)",
	"  a model   \($foreread | gain)",
	"  warm      \($warm.ms | round) ms",
	"  With the model, \($c.first_touches) first touches; \($c.files_fetched) files fetched " +
		"(\($c.bytes_fetched / 1048576 | round) MiB): \($c.files_used) used, " +
		"\($c.files_late) late, \($c.files_fetched - $c.files_used - $c.files_late) not used",
	if ($c.files_used + $c.files_late) * 10 < $c.first_touches * 8
	then error("too few files were fetched") else empty end' "$out/results.jsonl"
