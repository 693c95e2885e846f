#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Guesses within one file: courses and purchases with no model, and recorded ranges with one.

load lib

LARGE=/mnt/large MIB=$((1 << 20))

large() {
	files make $((${1:-16} << 10)) $LARGE
	cold
}

# helped SOURCE,... KIB ARGUMENT...: roam uses at least so much of those sources' guesses, and
# sees the same bytes as on a warm cache.
helped() {
	local before sum source names=()
	for source in ${1//,/ }; do names+=("source_${source}_bytes_"{used,late}); done
	before=$(counter "${names[@]}")
	sum=$(roam "${@:3}")
	is "$(counter "${names[@]}")" -ge $((before + ($2 << 10)))
	is "$sum" = "$(roam "${@:3}")"
}

# bats test_tags=kasan
@test "strides, skips and backward runs are followed, and a stride's gaps are not read" {
	large
	before=$(bytes_read "$DISK")
	helped regions 512 slices $LARGE
	is $(($(bytes_read "$DISK") - before)) -lt $((2 * MIB))
	cold
	helped regions 256 skips $LARGE
	cold
	helped regions 4096 backwards=128 $LARGE
}

@test "threads are followed, through one descriptor or many" {
	# On a quicker disk, eight threads keep the guest's CPU busy.
	own_disk 5ms files make 12288 /mnt/own/{pool.a,crew.b}
	# A pool that happens to stay in order is a stream.
	helped regions,streams 4096 pool /mnt/own/pool.a
	helped regions 2048 crew /mnt/own/crew.b
}

# bats test_tags=kasan
@test "a file that is read in no order is bought, also if it is mapped or open for writing" {
	large 8
	for how in 'random=400' 'faults=400' '-w random=400'; do
		cold
		# shellcheck disable=SC2086 # an option and a pattern
		helped regions 512 $how $LARGE
	done
	counts purchases -ge 3
}

@test "so is one in an overlay, or on NFS" {
	mkdir /mnt/{empty,merged}
	files make 8192 "$TREE/large"
	cold
	mount -t overlay -o "lowerdir=$TREE:/mnt/empty" overlay /mnt/merged
	helped regions 512 random=400 /mnt/merged/large
	umount /mnt/merged
	nfs_tree vers=4.2
	helped regions 512 random=400 "$TREE/large"
}

@test "a few misses buy nothing, nor do many in a file that does not fit" {
	large 40
	roam random=10 $LARGE
	mkdir /sys/fs/cgroup/test
	echo 24M >/sys/fs/cgroup/test/memory.max
	in_cgroup roam random=600 $LARGE
	counts source_regions_bytes_fetched -eq 0
	cold
	helped regions 512 random=600 $LARGE
}

@test "advice against readahead is obeyed within a file" {
	large 8
	roam -r slices $LARGE
	roam -r faults=200 $LARGE
	cold
	readahead=$(blockdev --getra "$DISK")
	blockdev --setra 0 "$DISK"
	roam slices $LARGE
	blockdev --setra "$readahead" "$DISK"
	counts source_regions_bytes_fetched -eq 0
	cold
	helped regions 128 slices $LARGE
}

sparse() {
	files make 8192 $LARGE
	for at in 1 3 5 7; do fallocate --punch-hole -o ${at}M -l 1M $LARGE; done
	cold
}

# bats test_tags=opens
@test "a purchase skips holes" {
	sparse
	helped regions 256 random=400 $LARGE
	is "$(files cached $LARGE)" -lt $((1024 + 400))
}

# bats test_tags=kasan
@test "finding them takes no open that a lease or a watcher would notice" {
	sparse
	python3 -IS - $LARGE <<-'EOF'
		import ctypes, fcntl, os, random, sys
		libc = ctypes.CDLL(None)
		fd = os.open(sys.argv[1], os.O_RDONLY)
		watcher = libc.inotify_init1(os.O_NONBLOCK)
		OPEN_OR_CLOSE = 0x38
		assert libc.inotify_add_watch(watcher, sys.argv[1].encode(), OPEN_OR_CLOSE) > 0
		fcntl.fcntl(fd, fcntl.F_SETLEASE, fcntl.F_WRLCK)
		random.seed(1)
		for _ in range(400): os.pread(fd, 1, random.randrange(8 << 20))
		assert fcntl.fcntl(fd, fcntl.F_GETLEASE) == fcntl.F_WRLCK
		assert libc.read(watcher, ctypes.create_string_buffer(64), 64) < 0
	EOF
	counts source_regions_bytes_fetched -gt 0
}

@test "a file with a writer of another kind gets no guesses" {
	large 8
	# shellcheck disable=SC2094 # nothing is written
	roam slices $LARGE 4>>$LARGE
	counts refused_lease -gt 0
	cold
	dd of=$LARGE oflag=direct conv=notrunc count=0 status=none
	roam -w slices $LARGE
	counts source_regions_bytes_fetched -eq 0
	files make 8192 /mnt/other
	cold
	helped regions 128 -w slices /mnt/other
}

@test "recorded ranges are fetched if the file is open for writing, or partly cached" {
	large
	echo N >"$PARAMETERS/regions"
	learn roam -w random=600 $LARGE
	cold
	helped model 1024 -w random=600 $LARGE
	counts bytes_fetched -lt $((6 * MIB))
	cold
	echo 0 >"$SYSFS/enabled"
	job head $LARGE
	echo 1 >"$SYSFS/enabled"
	sleep 0.1
	helped model 1024 random=600 $LARGE
}

@test "what a program only overwrites is not fetched" {
	large 4
	overwrite() { dd if=/dev/zero bs=1M count=4 status=none; }
	export -f overwrite
	learn bash -c "files read $TREE/0{0,1} && overwrite 1<>$LARGE"
	cold
	trigger
	counts files_fetched -eq 1
	caches 0 $LARGE
}

@test "a file that has changed since training is followed as if unknown" {
	large
	learn roam backwards=8 $LARGE
	cold
	helped regions 512 slices $LARGE
}
