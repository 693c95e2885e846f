#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Each source has counters of its own, and "foreread eval" makes the kernel's guesses.

load lib

@test "a fetch counts for the source that guessed it, and in the totals" {
	mkdir /mnt/new
	files make 16 /mnt/new/{a..h}.py
	cold
	trigger
	trigger /mnt/new/a.py
	counts source_model_files_fetched -eq "$REST"
	counts source_siblings_files_fetched -eq 7
	counts source_sweeps_files_fetched -eq 0
	counts files_fetched -eq $((REST + 7))
	foreread status | grep -E '^ +siblings +7 '
}

@test "eval fetches what the kernel does, on a run that leaves the recorded path" {
	mkdir /mnt/{known,new{1..5}}
	# No two names are alike, since eval has no folders to find cousins in.
	files make 4 /mnt/known/{100..399}.c /mnt/{new1/1,new2/2,new3/3,new4/4,new5/5}{{0..9}.h,README}
	EPOCHS=2 learn files read /mnt/known/*
	run=(/mnt/known/{100..149}.c /mnt/{new1/1,new2/2,new3/3,new4/4,new5/5}{7,2}.h /mnt/known/{250..299}.c)
	foreread record -o /tmp/other -- files read "${run[@]}"
	# The recording begins with the program and its libraries, which lead to the first file.
	# Here they are cached, so the kernel fetches as many files fewer.
	own=$(foreread inspect --list /tmp/other | grep -vc /mnt/)
	read -r fetched used < <(foreread eval --json /tmp/model /tmp/other |
		jq -r ".methods.model | [.files_fetched - $own, .files_used - $own] | @tsv")
	cold
	rmmod foreread
	MODEL=/tmp/model load_module
	# shellcheck disable=SC2016 # the inner shell expands these
	bash -ec 'for name; do read -rn1 _ <"$name" || :; eventually is_quiet; done' - "${run[@]}"
	counts source_siblings_files_fetched -gt 0
	counts files_fetched -gt "$used"
	for pair in "$(counter files_fetched) - $fetched" "$(counter files_used files_late) - $used"; do
		echo "$pair"
		is $(((pair) < 0 ? -(pair) : (pair))) -le $((used / 50))
	done
}
