#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A process that reads a tree in order is fetched for, though no model knows the tree.
# shellcheck disable=SC2016 # the inner shells expand these

load lib

WIDE=/mnt/wide
# Their siblings alone would leave the first file of each to miss.
FOLDERS=12

# Files are made last to first, so that their inodes are not in the order of their names.
plant() {
	mkdir -p $WIDE/{l..a}
	files make 4 $WIDE/{l..a}/{6..1}.txt
}

# read_along [WRAPPER...]: one process reads the names on standard input, and waits for
# the module after each.  Only root can open the counters, and a read gives them anew.
read_along() {
	"$@" perl -e 'open my $stats, "<&=", 9 or die; alarm 60;
		while (<STDIN>) {
			chomp;
			open my $file, "<", $_ or die "$_: $!";
			getc $file unless $ENV{ONLY_OPEN};
			do { sysseek $stats, 0, 0; sysread $stats, $_, 4096 } until /^queued 0$/m;
		}' 9<"$STATS"
}

# hits_all_but MISSES COMMAND...: reads the names that it prints, from a cold cache.
hits_all_but() {
	local before
	"${@:2}" >/tmp/names
	cold
	before=$(counter files_used files_late)
	read_along </tmp/names
	is $(($(counter files_used files_late) - before)) -ge $(($(wc -l </tmp/names) - $1))
}

by_inode() {
	local folder
	for folder in $(stat -c '%i %n' $WIDE/* | sort -n | cut -d' ' -f2); do
		stat -c '%i %n' "$folder"/* | sort -n | cut -d' ' -f2
	done
}

# bats test_tags=kasan
@test "a tree is swept as it is listed, and no further than its top" {
	plant
	hits_all_but $((FOLDERS / 2)) find $WIDE -type f
	counts sweeps -gt 2
	caches 0 "${FILES[@]}"
}

@test "or by name, by inode, or with each folder's own files first" {
	plant
	hits_all_but $((FOLDERS / 2)) printf '%s\n' $WIDE/*/*
	hits_all_but $((FOLDERS / 2)) by_inode
	mkdir $WIDE/{a..l}/below
	files make 4 $WIDE/{a..l}/below/1.txt
	hits_all_but $FOLDERS python3 -ISc 'import os, sys
for top, _, names in os.walk(sys.argv[1]):
	for name in names: print(top, name, sep="/")' $WIDE
}

@test "a sweep leaves out kinds that the process skips, other mounts, and what it may not read" {
	plant
	files make 4 $WIDE/{c..l}/3.bin
	chmod 700 $WIDE/j
	cold
	mount --bind $WIDE/k $WIDE/k
	printf '%s\n' $WIDE/{a..i}/{1..6}.txt | read_along as_user 1000
	eventually is_quiet
	caches 6 $WIDE/l/{1..6}.txt
	caches 0 $WIDE/{j,k}/{1..6}.txt $WIDE/l/3.bin
}

@test "a process that follows no order is not swept for" {
	plant
	files make 4 $WIDE/a/{10..49}.txt
	cold
	for i in {0..39}; do echo $WIDE/a/$((10 + i * 7 % 40)).txt; done | read_along
	counts files_fetched -gt 0
	counts sweeps -eq 0
	printf '%s\n' $WIDE/b/{1..5}.txt | read_along
	counts sweeps -eq 1
}

@test "a process that stays in one folder has none below it read" {
	plant
	files make 4 $WIDE/{1..8}.txt
	cold
	printf '%s\n' $WIDE/*.txt | read_along
	counts sweeps -gt 0
	is "$(counter source_{siblings,sweeps}_files_fetched)" -eq 7
}

@test "a process that opens files and reads none is soon left alone" {
	plant
	cold
	printf '%s\n' $WIDE/*/* | ONLY_OPEN=1 read_along
	# The first folder's files, and one cousin in each of the others.
	counts files_fetched -le $((5 + FOLDERS - 1))
	counts sweeps -eq 0
}

# bats test_tags=kasan
@test "unloading in the middle of a sweep is safe" {
	plant
	touch /mnt/go
	bash -ec 'while [[ -e /mnt/go ]]; do files evict "$@"; files read "$@"; done' - $WIDE/*/* 3>&- &
	for _ in 1 2 3; do
		{ eventually counts sweeps -gt 0 && eventually counts files_fetched -gt 0; } || rm -f /mnt/go
		rmmod foreread
		load_module
	done
	rm /mnt/go
	wait $!
}
