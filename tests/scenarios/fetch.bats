#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The main job: what is fetched, and who pays for it.
# shellcheck disable=SC2016 # awk and the inner shells expand these

load lib

# bats file_tags=disk

# bats test_tags=image
@test "after one open the rest of a run needs no disk, and again in a second cold run" {
	for round in 1 2; do
		files read "$TREE/00"
		eventually is_quiet
		counts files_fetched -eq $((round * REST))
		before=$(bytes_read "$DISK")
		files read "${RUN[@]}"
		is "$(bytes_read "$DISK")" -eq "$before"
		counts files_used -eq $((round * REST))
		cold
	done
	counts files_wasted -eq 0
}

# bats test_tags=image
@test "a warm run reads nothing and counts no wins" {
	trigger
	counts files_fetched -eq "$REST"
	files read "${RUN[@]}"
	eventually is_quiet
	before=$(bytes_read "$DISK") work=$(counter predictions files_{fetched,used,late})
	files read "${RUN[@]}"
	is "$(bytes_read "$DISK")" -eq "$before"
	is "$(counter predictions files_{fetched,used,late})" -eq "$work"
}

@test "names that a run only asks about need no disk either, present or not" {
	mkdir /mnt/padding
	for folder in present absent other; do
		mkdir /mnt/$folder
		# Or btrfs would keep all three in one block.
		touch /mnt/padding/"$folder"{1..200}
	done
	touch /mnt/present/name
	asks='test -e /mnt/present/name; cd /mnt/absent; test ! -r name'
	learn sh -ec "files read $TREE/00; $asks; files read $TREE/01"
	cold
	trigger
	counts files_fetched -eq 1
	before=$(bytes_read "$DISK")
	sh -ec "$asks"
	is "$(bytes_read "$DISK")" -eq "$before"
	test ! -e /mnt/other/name
	is "$(bytes_read "$DISK")" -gt "$before"
}

# The operations that find, open, read or describe a file, which the mount at $TREE has sent.
nfs_calls() {
	awk '/^\t *(LOOKUP|OPEN|OPEN_NOATTR|READ|READ_PLUS|GETATTR):/ { sum += $2 } END { print sum }' \
		/proc/self/mountstats
}

# bats test_tags=opens
@test "on NFSv4 a fetched file is opened, described and read without a trip to the server" {
	nfs_tree vers=4.2
	trigger
	fetched=$(counter files_fetched) before=$(nfs_calls)
	cat "$TREE"/{01..15} >/dev/null
	after=$(nfs_calls)
	is "$fetched" -eq "$REST"
	is "$before" -ge $((2 * REST))
	is "$after" -eq "$before"
}

# bats test_tags=new-image
@test "a tree that has moved is fetched where it is now" {
	mv "$TREE" /mnt/moved
	cold
	trigger /mnt/moved/00
	trigger /mnt/moved/01
	caches $((16 * PAGES)) /mnt/moved/{02..15} /mnt/moved/sub/{a,b}
}

# bats test_tags=new-image
@test "the siblings of a file that was never recorded are fetched" {
	mkdir /mnt/new
	files make 16 /mnt/new/{a..h}.py
	cold
	echo N >"$PARAMETERS/siblings"
	trigger /mnt/new/a.py
	caches 0 /mnt/new/{b..h}.py
	echo Y >"$PARAMETERS/siblings"
	trigger /mnt/new/b.py
	trigger /mnt/new/c.py
	caches 20 /mnt/new/{d..h}.py
}

@test "a directory of 100,000 entries is not listed" {
	[[ $KERNEL == 6.12 ]] || skip "making them is slow, and one kernel shows it"
	mkdir /mnt/{few,huge}
	files make 16 /mnt/{few,huge}/{a,b}.py
	perl -e 'link $ARGV[$_ % 2], "/mnt/huge/$_.py" or die for 1 .. 100000' /mnt/huge/{a,b}.py
	cold
	trigger /mnt/few/a.py
	caches "$PAGES" /mnt/few/b.py
	before=$(bytes_read "$DISK")
	trigger /mnt/huge/a.py
	counts refused_too_large -eq 1
	is $(($(bytes_read "$DISK") - before)) -le $((256 << 10))
}

@test "of a 2 GB file only the part that a warm recording used is read" {
	files make 8192 /mnt/large
	truncate -s 2G /mnt/large
	learn head -c 64K "$TREE/00" /mnt/large
	cold
	before=$(bytes_read "$DISK")
	trigger
	caches 16 /mnt/large
	is $(($(bytes_read "$DISK") - before)) -le $((128 << 10))
}

# bats test_tags=new-image
@test "files that were replaced, grown, cut or deleted since training" {
	files make 16 /mnt/other
	mv /mnt/other "$TREE/01"
	files make 1024 "$TREE/02"
	files make 4 "$TREE/03"
	: >"$TREE/04"
	rm "$TREE/05"
	cold
	trigger
	caches "$PAGES" "$TREE/01"
	is "$(files cached "$TREE/02")" -ge "$PAGES"
	caches 1 "$TREE/03"
	counts files_fetched -eq $((REST - 2))
	files read "${RUN[@]}"
}

@test "files that are cut, replaced or deleted during their fetch give their space back" {
	# What will be left, since some file systems count its inodes too.
	touch /mnt/cut
	files make 16 /mnt/replaced
	sync -f /mnt
	free=$(stat -f -c %f /mnt)
	files make 8192 /mnt/{cut,replaced,deleted}
	learn files read "$TREE/00" /mnt/{cut,replaced,deleted}
	cold
	files read "$TREE/00"
	eventually counts files_fetched -eq 3
	counts queued -gt 0
	: >/mnt/cut
	rm /mnt/deleted
	files make 16 /mnt/other
	mv /mnt/other /mnt/replaced
	eventually is_quiet
	files read /mnt/replaced
	sync -f /mnt
	# A tree of btrfs keeps a node that it grew by, in two copies, also without the module.
	[[ $FILESYSTEM != btrfs ]] || free=$((free - 8))
	is "$(stat -f -c %f /mnt)" -ge "$free"
}

# bats test_tags=new-image
@test "one inode by hard link, bind mount and overlay is read and counted once" {
	mkdir /mnt/{empty,merged}
	# So many that some are visited at the same moment.
	for name in "$TREE"/{02,{05..15}}; do ln -f "$TREE/01" "$name"; done
	cold
	mount --bind "$TREE/01" "$TREE/03"
	mount -t overlay -o "lowerdir=$TREE:/mnt/empty" overlay /mnt/merged
	mount --bind /mnt/merged/01 "$TREE/04"
	trigger
	counts files_fetched -eq 3
	counts bytes_fetched -eq $((3 * PAGES * 4096))
	counts files_pending -eq 3
	files read "${RUN[@]}"
	counts files_used -eq 3
}

# bats test_tags=image
@test "the cgroup that triggers a fetch pays for its memory and its reads" {
	in_cgroup trigger
	counts files_fetched -eq "$REST"
	bytes=$((REST * PAGES * 4096)) device=$(<"/sys/block/${DISK##*/}/dev")
	is "$(sed -n "s/^$device .*rbytes=\([0-9]*\).*/\1/p" /sys/fs/cgroup/test/io.stat)" -ge $bytes
	# Statistics reach memory.stat in batches, or else every two seconds.
	eventually awk -v least=$bytes '$1 == "file" { exit $2 < least }' \
		/sys/fs/cgroup/test/memory.stat
}

@test "with another workload's model it backs off" {
	mkdir /mnt/many
	files make 4 /mnt/many/{0000..2999}
	EPOCHS=1 learn files read /mnt/many/*
	cold
	bash -c 'for name in /mnt/many/*{00,50}; do trigger "$name"; done'
	counts files_fetched -gt 100
	# Each of the 60 opens is followed by 49 files that are never used.
	counts files_fetched -lt 1000
}
