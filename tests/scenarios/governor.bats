#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Wrong guesses stay few, right ones are counted by the page, and none takes a job's memory.

load lib

# The model expects twenty large files after the first small one.
mislead() {
	mkdir /mnt/large
	files make 2048 /mnt/large/{10..29}
	learn files read "$TREE/00" /mnt/large/*
	cold
}

@test "pages count as used once they are read or mapped, and otherwise as wasted" {
	files make 256 /mnt/{read,mapped}
	learn files read "$TREE/00" /mnt/{read,mapped}
	cold
	trigger
	counts bytes_fetched -eq $((512 << 10))
	counts time_saved_ns -lt 0
	job first=8 /mnt/read
	counts files_used -eq 1
	counts bytes_used -eq $((8 << 10))
	saved=$(counter time_saved_ns)
	vmtouch -qt /mnt/mapped
	counts bytes_used -eq $((264 << 10))
	counts time_saved_ns -gt "$saved"
	eventually counts bytes_wasted -eq $((248 << 10))
	counts budget_held -eq 0
}

@test "a source that is wrong falls silent, and status says why" {
	mislead
	throttle $((8 << 20))
	in_cgroup trigger
	counts files_fetched -gt 0
	counts bytes_fetched -lt $((512 << 10))
	foreread status --json | jq -e '(.state | test("held_back|hurting")) and .devices[0].cgroup > 0'
}

@test "under a tight limit no name is looked up on a guess" {
	throttle $((1 << 20))
	in_cgroup trigger
	counts predictions -gt 0
	counts refused_credit -gt 0
	counts files_fetched -eq 0
}

@test "a large file is fetched on for as long as the program keeps using it" {
	files make $((40 << 10)) /mnt/large
	learn files read "$TREE/00" /mnt/large
	echo N >"$PARAMETERS/amba"
	cold
	job "$TREE/00" head /mnt/large
	eventually is_quiet
	idle=$(counter bytes_fetched)
	is "$idle" -gt 0
	is "$idle" -lt $((20 << 20))
	cold
	foreread load /tmp/model
	job "$TREE/00" sleep=20 /mnt/large
	counts bytes_fetched -gt $((idle + (30 << 20)))
}

@test "of unknown files, no more is fetched than the program reads of the ones before" {
	mkdir /mnt/heads
	files make 256 /mnt/heads/{100..199}.dat
	cold
	job head /mnt/heads/*
	counts files_used -gt 50
	counts source_siblings_bytes_fetched -le $((100 * (16 << 10)))
	counts bytes_fetched -le $((150 * (16 << 10)))
}

allocates() {
	mislead
	throttle max
	echo "$(<"/sys/block/${DISK##*/}/dev") riops=20" >/sys/fs/cgroup/test/io.max
	echo 64M >/sys/fs/cgroup/test/memory.max
	in_cgroup job head /mnt/large/10 sleep=200 allocate=58 >/dev/null
	grep oom_kill /sys/fs/cgroup/test/memory.events
}

@test "a job that fits its memory limit is not killed at 20 requests a second, under either LRU" {
	before=$(</sys/kernel/mm/lru_gen/enabled)
	for lru in n y; do
		echo $lru >/sys/kernel/mm/lru_gen/enabled
		as_without_module allocates
		teardown
		setup
	done
	echo "$before" >/sys/kernel/mm/lru_gen/enabled
}

@test "the governor's state stays bounded over 1,000 cgroups" {
	[[ $KERNEL == 6.12 ]] || skip "one kernel shows it"
	# Or the waste would end the guessing before the table is full.
	echo N >"$PARAMETERS/adapt"
	mkdir /sys/fs/cgroup/test
	echo +io >/sys/fs/cgroup/test/cgroup.subtree_control
	mkdir /sys/fs/cgroup/test/{1..1000}
	# shellcheck disable=SC2016 # perl expands these
	perl -e 'for (1 .. 1000) {
		wait, next if fork;
		open my $procs, ">", "/sys/fs/cgroup/test/$_/cgroup.procs" or die;
		syswrite $procs, 0;
		for my $name (@ARGV) {
			open my $file, "+<", $name or die;
			syscall 221, fileno $file, 0, 0, 4;
		}
		open my $file, "<", $ARGV[0] or die;
		sysread $file, my $byte, 1;
		select undef, undef, undef, 0.02;
		exit;
	}' "$TREE"/0{0,1}
	rmdir /sys/fs/cgroup/test/*/
	counts files_fetched -gt 900
	is "$(wc -l <"${STATS%/*}/lanes")" -gt 200
	is "$(wc -l <"${STATS%/*}/lanes")" -le 256
}
