#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# service-memory.sh RUNS...: the service's memory with that many made-up runs, three to a command.
#
# The trainer is measured here, since emulation would take an hour: forget holds the same contest.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"

OUT=build/bench/service-memory

# make_runs FOLDER COUNT: each reads 200 files, of which all commands share 40.
make_runs() {
	mkdir -p "$1"
	perl -MMIME::Base64 -e 'my ($folder, $count) = @ARGV;
		for my $run (0 .. $count) {
			my $command = $run < $count ? int($run / 3) : "spare";
			srand($run < $count ? $command : $count);
			my $sketch = encode_base64(pack("C*", map { rand 256 } 1 .. 48), "") =~ tr|/|_|r;
			my $name = sprintf("%s/%d-250-%s.trace", $folder, $^T * 1e6 + $run, $sketch);
			open(my $out, "|-", "(printf \"FORERDTR\\1\\0\\0\\0\\1\\0\\0\\0\"; zstd) >$name") or die;
			my $id;
			for ("/bin/$command", map({ "/lib/$_.so" } 1 .. 40), map { "/opt/$command/$_.py" } 1 .. 159) {
				my $path = $_ . "\0" x (8 - length() % 8);
				# Files of one base name and size would pass for copies.
				my $size = m|^/lib| ? 4096 : 1 + int rand 1e6;
				print $out pack("vvVQ<Q<Q<", 32 + length $path, 2, 1, 0, ++$id, $size),
					$path, pack("vvVQ<Q<VV", 32, 6, 1, 0, $id, 0, 1);
			}
			print $out pack("vvx28", 32, 9);
		}' "$@"
}

build_tools
rm -rf $OUT
for runs; do
	make_runs "$OUT/state-$runs/runs" "$runs"
	command time -f "$runs runs: the trainer peaks at %M KiB, in %U s" \
		"$BIN/foreread" forget --state "$OUT/state-$runs" spare >/dev/null
done
# shellcheck disable=SC2016 # for the guest's shell
tests/vm/run.sh -v -o $OUT bash -ec 'insmod $MODULE
	for runs; do
		cp -a /out/state-$runs /tmp
		foreread learn --config /dev/null --state /tmp/state-$runs &
		sleep 20
		echo "$runs runs: the service peaks at $(grep -oP "VmHWM:\s*\K\d+" /proc/$!/status) KiB"
		kill $!
		wait
	done
	rmmod foreread' - "$@"
