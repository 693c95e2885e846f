#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# With no model: crawls through a tree, and data sets.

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
	du -s "$TREE/00" >/dev/null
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

# bats test_tags=kasan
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
	epoch make $SET 2 640 32
	cold
	in_cgroup epoch read $SET 2 640 1
	counts source_sets_files_used -gt 0
	cold
	echo 20M >/sys/fs/cgroup/test/memory.max
	before=$(bytes_read "$DISK")
	in_cgroup epoch read $SET 2 640 1
	counts sets_bought -eq 1
	is $(($(bytes_read "$DISK") - before)) -le $((44 << 20))
}

# bats test_tags=kasan
@test "unloading in the middle of a crawl and of a purchase is safe" {
	plant $DEEP
	epoch make $SET 4 500 4
	cold
	epoch read $SET 4 500 1 3>&- &
	eventually counts source_sets_files_fetched -gt 0
	du $DEEP >/dev/null 3>&- &
	eventually counts dirs_listed -gt 0
	rmmod foreread
	wait
}
