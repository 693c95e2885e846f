#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# One user or container gains no access through foreread, and cannot crowd out another.
# shellcheck disable=SC2016 # the inner shells expand these

bats_require_minimum_version 1.5.0
load lib

# trigger_as USER [FILE]
trigger_as() {
	as_user "$1" files read "${2:-$TREE/00}"
}

# A root of its own, with its own files at the recorded names.
container() {
	mkdir -p "$1"/{usr,"$TREE"/sub}
	ln -s usr/lib usr/lib64 "$1"
	files make $((PAGES * 4)) "${FILES[@]/#/$1}"
}

# enter ROOT COMMAND...
enter() {
	unshare -m sh -c 'mount --bind /usr "$0/usr" && exec chroot "$0" "$@"' "$@"
}

@test "what the triggering user may not read or search is not read" {
	chmod 600 "$TREE/01"
	chmod 711 "$TREE/02"
	chmod 700 "$TREE/sub"
	cold
	trigger_as 1000
	eventually is_quiet
	counts files_fetched -eq $((REST - 4))
	counts dirs_listed -eq 0
	caches 0 "$TREE"/{01,02,sub/a,sub/b}
}

@test "a link that the kernel would not follow for that user is not followed" {
	chmod 1777 "$TREE"
	mv "$TREE/01" /mnt/secret
	as_user 1001 ln -s /mnt/secret "$TREE/01"
	cold
	trigger
	counts files_fetched -eq $((REST - 1))
	caches 0 /mnt/secret
}

@test "each container warms its own files, and no link leads out of its root" {
	container /mnt/one
	container /mnt/two
	ln -sf /tree/01 "/mnt/one$TREE/01"
	ln -sf ../../../tree/02 "/mnt/one$TREE/02"
	cold
	enter /mnt/one files read "$TREE/00"
	eventually is_quiet
	counts files_fetched -eq $((REST - 2))
	caches 0 "${FILES[@]}" "${FILES[@]/#//mnt/two}"
	enter /mnt/two files read "$TREE/00"
	eventually is_quiet
	caches $(((REST + 1) * PAGES)) "${FILES[@]/#//mnt/two}"
	caches 0 "${FILES[@]}"
}

@test "a user who has spent their share of the budget leaves the next user theirs" {
	cp -r "$TREE" /mnt/other
	echo 256K >"$PARAMETERS/budget"
	cold
	trigger_as 1000
	eventually is_quiet
	counts budget_held -eq $((128 << 10))

	# New ids in a user namespace bring no new share.
	as_user 1000 unshare -rm sh -c 'mount --bind /mnt/other $TREE && files read $TREE/00'
	eventually is_quiet
	counts budget_held -eq $((128 << 10))

	mount --bind /mnt/other "$TREE"
	files evict "$TREE/00"
	trigger_as 1001
	eventually is_quiet
	counts budget_held -eq $((192 << 10))
}

@test "a user whose reads are throttled does not hold up another's fetches" {
	mkdir /mnt/slow
	files make 4096 /mnt/slow/{01..08}
	files make 4 /mnt/slow/00
	foreread record -o /tmp/slow -- files read /mnt/slow/*
	foreread record -o /tmp/trace -- files read "${RUN[@]}"
	foreread train -o /tmp/model /tmp/slow /tmp/trace
	foreread load /tmp/model
	echo 1 >"$PARAMETERS/workers"
	# The GRU of so small a model is not sure enough of large files.
	echo 0 >"$PARAMETERS/gru"
	cold
	throttle $((4 << 20))
	in_cgroup trigger_as 1000 /mnt/slow/00
	trigger_as 1001
	eventually is_quiet
	caches $(((REST + 1) * PAGES)) "${FILES[@]}"
	counts refused_credit -gt 0
}

# priority_under COMMAND...: the I/O classes and levels of the workers' reads, for a program run so.
priority_under() {
	cold
	: >"$tracing/trace"
	"$@" files read "$TREE/00"
	eventually is_quiet
	sed -nE 's/.* R[AM]* .* (\w+),[0-9]+,([0-9]+) \[kworker.*/\1,\2/p' "$tracing/trace" | sort -u
}

@test "a worker reads at the program's I/O priority" {
	tracing=/tmp/tracing event=/tmp/tracing/events/block/block_io_start
	mount --mkdir -t tracefs tracing $tracing
	grep -qs ioprio $event/format || skip "this kernel's events do not show it"
	echo 0 >$tracing/options/record-cmd
	IFS=: read -r major minor <"/sys/block/${DISK##*/}/dev"
	echo "dev == $((major << 20 | minor))" >$event/filter
	echo 1 >$event/enable
	seen=$(priority_under ionice -c idle; priority_under ionice -c realtime -n 2
		priority_under ionice -c best-effort -n 1; priority_under nice -n 19)
	echo 0 >$event/enable
	umount $tracing
	counts files_fetched -eq $((4 * REST))
	is "${seen//$'\n'/ }" = "idle,7 rt,2 be,1 be,7"
}

@test "the trace, the model and the counters are root's alone" {
	chmod 755 /sys/kernel/debug
	run as_user 1000 find "${STATS%/*}" "$SYSFS" "$PARAMETERS" -type f \
		\( -writable -o -readable ! -path "$PARAMETERS/*" \) -printf '%f\n'
	chmod 700 /sys/kernel/debug
	is "$(sort <<<"$output" | paste -sd ' ')" = "enabled engine"
	foreread record -o /tmp/trace -- true
	is "$(stat -c %a /tmp/trace "$MODEL" | sort -u)" = 600
}

@test "with no model the module holds under 3 MB" {
	[[ $KERNEL != debug ]] || skip "KASAN pads and quarantines every allocation"
	rmmod foreread
	before=$(kernel_memory)
	insmod /tmp/suite/foreread.ko
	echo "# $(($(kernel_memory) - before)) KiB" >&3
	is $(($(kernel_memory) - before)) -lt 2900
}

@test "a flood of distinct paths leaves memory flat" {
	[[ $KERNEL != debug ]] || skip "KASAN pads and quarantines every allocation"
	chmod 777 /mnt
	as_user 1000 files churn 2000 /mnt
	eventually is_quiet
	before=$(kernel_memory)
	as_user 1000 files churn "${PATHS:=10000}" /mnt
	eventually is_quiet
	counts first_touches -ge $((PATHS / 2))
	echo "# $(counter first_touches) first touches, $(($(kernel_memory) - before)) KiB" >&3
	is $(($(kernel_memory) - before)) -lt 1024
}
