#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# While memory is short, hot files are kept and cold ones given up.

load lib

GROUP=/sys/fs/cgroup/test

# Leaves the cgroup less than a sixteenth of its memory, and still room to fetch.
tighten() {
	echo $(($(<$GROUP/memory.current) + (5 << 20))) >$GROUP/memory.max
}

# under LRU FUNCTION
under() {
	local before
	before=$(</sys/kernel/mm/lru_gen/enabled)
	echo "$1" >/sys/kernel/mm/lru_gen/enabled
	mkdir /mnt/ballast
	mount -t tmpfs ballast /mnt/ballast
	in_cgroup fallocate -l 96M /mnt/ballast/file
	"$2"
	echo "$before" >/sys/kernel/mm/lru_gen/enabled
}

# squeeze REPLACE: the run's files are the oldest in the cache, and are expected when reclaim comes.
squeeze() {
	echo "$1" >"$PARAMETERS/replace"
	echo max >$GROUP/memory.max
	files evict "${FILES[@]}" /mnt/filler.*
	echo 0 >"$SYSFS/enabled"
	in_cgroup files read "${FILES[@]:1}" /mnt/filler.*
	echo 1 >"$SYSFS/enabled"
	cat "$MODEL" >"$SYSFS/model"
	tighten
	in_cgroup trigger
	echo 4M >$GROUP/memory.reclaim
}

keeps_hot_files() {
	files make 16 /mnt/filler.{000..511}
	sync -f /mnt
	squeeze N
	is "$(files cached "${FILES[@]:1}")" -lt $((REST * PAGES / 2))
	squeeze Y
	counts files_kept -eq "$REST"
	caches $((REST * PAGES)) "${FILES[@]:1}"
}

@test "a cached file that is expected soon outlasts younger ones, under the classic LRU" {
	under n keeps_hot_files
}

@test "and under MGLRU" {
	under y keeps_hot_files
}

gives_up_cold_files() {
	files make 4 /mnt/other.{000..199}
	sync -f /mnt
	files evict /mnt/other.*
	# One page of this file is somebody else's, so none of it may be evicted.
	files make 4 "$TREE/01"
	sync -f /mnt
	dd if=/dev/zero of="$TREE/01" oflag=direct conv=notrunc bs=4k seek=1 count=3 status=none
	caches 1 "$TREE/01"
	tighten
	in_cgroup trigger
	caches $((REST * PAGES)) "${FILES[@]:1}"
	files read "$TREE/02"
	in_cgroup files read /mnt/other.*
	# Guesses among those files may be given up as well.
	eventually counts files_given_up -ge $((REST - 2))
	eventually is_quiet
	caches $((2 * PAGES)) "$TREE"/{01,02}
	caches 0 "${FILES[@]:3}"
}

@test "fetched files that the run has passed by are evicted, and no others" {
	under y gives_up_cold_files
}

loops() {
	mkdir /mnt/loop
	files make 128 /mnt/loop/{100..291}
	cold
	files read "${FILES[@]}"
	in_cgroup true
	echo 18M >$GROUP/memory.max
	in_cgroup job /mnt/loop/* /mnt/loop/* "${FILES[@]}" >/dev/null
	before=$(bytes_read "$DISK") siblings=$(counter source_siblings_files_fetched)
	is "$siblings" -gt 0
	in_cgroup job /mnt/loop/* "${FILES[@]}" /mnt/loop/* "${FILES[@]}" /mnt/loop/* >/dev/null
	# While it thrashes, only sure guesses are made.
	counts source_siblings_files_fetched -eq "$siblings"
	# The MGLRU of Linux 7.2 keeps a part by itself.
	[[ $lru == y ]] || counts files_given_up -gt 100
	is $(($(bytes_read "$DISK") - before)) -lt $((3 * 192 * (128 << 10) * 2 / 3))
	caches $(((REST + 1) * PAGES)) "${FILES[@]}"
}

# bats test_tags=kasan
@test "a loop over more than its memory keeps a part cached, and another cgroup's files stay" {
	before_lru=$(</sys/kernel/mm/lru_gen/enabled)
	for lru in n y; do
		echo $lru >/sys/kernel/mm/lru_gen/enabled
		loops
		teardown
		setup
	done
	echo "$before_lru" >/sys/kernel/mm/lru_gen/enabled
}
