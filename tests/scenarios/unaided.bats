#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# With no model: starts, crawls through a tree, and data sets.

load lib

DEEP=/mnt/deep SET=/mnt/set
DIRS=72

setup() {
	fresh_disk
	insmod /tmp/suite/foreread.ko
}

# plant TOP
plant() {
	mkdir "$1" "$1"/{l..a} "$1"/{l..a}/{5..1}
	files make 4 "$1"/{a..l}/{1..5}/file
}

# crawls_ahead COMMAND...: most folders are read for it, and it prints what it does when warm.
crawls_ahead() {
	local before
	before=$(counter dirs_used)
	"$@" >/tmp/first
	is $(($(counter dirs_used) - before)) -ge $((DIRS * 3 / 4))
	"$@" | cmp - /tmp/first
}

# bats test_tags=kasan
@test "the file by which a folder was entered is guessed in its cousins, unless they are many" {
	mkdir /mnt/{few,many} /mnt/few/{a..f} /mnt/many/{10..69}
	files make 4 /mnt/{few/{a..f},many/{10..69}}/init.py /mnt/few/{b..f}/other.py
	cold
	files read "$TREE"/0{0..2}
	trigger /mnt/few/a/init.py
	caches 5 /mnt/few/{b..f}/init.py
	caches 0 /mnt/few/{b..f}/other.py
	trigger /mnt/many/10/init.py
	counts source_cousins_files_fetched -eq 5
}

@test "a small library is bought at its first fault, and a large one is not" {
	files make 512 /mnt/small.so
	files make 16384 /mnt/large.{a,b}
	cold
	# The price of a lane that has carried little is taken to be high.
	roam slices /mnt/large.b
	roam faults=1 /mnt/large.a
	eventually is_quiet
	counts purchases -eq 0
	roam faults=1 /mnt/small.so
	eventually caches 128 /mnt/small.so
	counts source_regions_bytes_fetched -gt 0
}

# bats test_tags=kasan
@test "on a disk that takes few requests at once, files that adjoin are read as one" {
	own_disk capped files make 4 /mnt/own/{100..399}.c
	read -r before _ <"/sys/block/${OWN_DISK##*/}/stat"
	files read /mnt/own/*.c
	read -r after _ <"/sys/block/${OWN_DISK##*/}/stat"
	counts requests_merged -gt 100
	is $((after - before)) -lt 200
}

@test "a task that is short of CPU gets no guesses from its misses" {
	mkdir $SET
	files make 4 $SET/{10..49}.c
	cold
	hogs=()
	for _ in $(seq $((3 * $(nproc)))); do
		job compute=20000 3>&- &
		hogs+=($!)
	done
	job compute=50 $SET/{10..19}.c
	kill "${hogs[@]}"
	counts misses_crowded -ge 10
	counts files_fetched -eq 0
	job compute=50 $SET/{20..49}.c
	counts files_used -gt 0
}

# bats test_tags=kasan
@test "folders are read ahead of a crawl, as listed or by name, and no file's data" {
	plant $DEEP
	cold
	crawls_ahead find $DEEP
	cold
	crawls_ahead ls -lR $DEEP
	counts source_crawls_time_saved_ns -gt 0
	counts files_fetched -eq 0
	caches 0 $DEEP/*/*/file
}

@test "a warm crawl and a single listing set nothing off" {
	plant $DEEP
	# A process that has to load itself from a disk passes for cold.
	du /tmp/suite >/dev/null
	du $DEEP >/dev/null
	cold
	ls $DEEP >/dev/null
	eventually is_quiet
	counts dirs_listed -eq 0
	crawls_ahead du $DEEP
}

@test "a crawl that prunes has little read for it, and no access time changes" {
	plant $DEEP
	touch -ad @1000 $DEEP/*/*
	cold strictatime
	find $DEEP -maxdepth 2 -name none
	eventually is_quiet
	counts dirs_used -gt 5
	counts dirs_listed -lt $((DIRS / 2))
	is "$(stat -c %X $DEEP/*/* | sort -u)" = 1000
}

@test "on NFS a crawl is read ahead only where the mount says that nothing changes" {
	plant "$TREE/deep"
	nfs_tree vers=4.2
	du "$TREE/deep" >/dev/null
	counts dirs_listed -eq 0
	nfs_tree vers=4.2,nocto
	crawls_ahead du "$TREE/deep"
}

@test "a shuffled set of folders is bought, and its other kinds of file are not" {
	epoch make $SET 8 250 4
	files make 4 $SET/{0..7}/labels.txt
	cold
	epoch read $SET 8 250 1
	counts sets_bought -eq 1
	counts source_sets_files_used -gt 0
	counts files_used -gt 1600
	caches 0 $SET/*/labels.txt
}

@test "so is a folder too large to list at once, for a pool of readers; a sample is not" {
	epoch make $SET 1 5000 4
	cold
	epoch read $SET 1 5000 1 20
	counts files_fetched -eq 0
	epoch read $SET 1 5000 2
	counts sets_bought -eq 1
	counts source_sets_files_used -gt 3500
}

@test "a set of twice the memory is not bought" {
	epoch make $SET 16 80 32
	cold
	in_cgroup epoch read $SET 16 80 1
	counts source_sets_files_used -gt 0
	cold
	echo 20M >/sys/fs/cgroup/test/memory.max
	before=$(bytes_read "$DISK")
	in_cgroup epoch read $SET 16 80 1
	counts sets_bought -eq 1
	is $(($(bytes_read "$DISK") - before)) -le $((44 << 20))
}

# bats test_tags=kasan
@test "unloading in the middle of a crawl and of a purchase is safe" {
	plant $DEEP
	epoch make $SET 8 250 4
	cold
	epoch read $SET 8 250 1 3>&- &
	eventually counts source_sets_files_fetched -gt 0
	rmmod foreread
	wait
	# One after the other: a crawl that is short of CPU would not be followed.
	insmod /tmp/suite/foreread.ko
	du $DEEP >/dev/null 3>&- &
	eventually counts dirs_listed -gt 0
	rmmod foreread
	wait
}
