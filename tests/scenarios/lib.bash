# SPDX-License-Identifier: GPL-2.0
# Shared by the scenarios, which run in a guest: tests/vm/run.sh -v bats tests/scenarios
#
# Each test starts with a fresh module, $MODEL in use, and a cold $TREE on a
# slow disk at /mnt.  The model has learnt one run over ${RUN[@]}.
#
# Every helper is exported, so that "bash -c" can call it in another namespace,
# cgroup or user, and without the tracing that makes loops slow under bats.
# shellcheck disable=SC2034,SC2119,SC2120,SC2153 # the tests use these, and the suite sets $DISK

# shellcheck source=tests/vm/guest.sh
. "${BASH_SOURCE[0]%/*}/../vm/guest.sh"
# shellcheck source=tests/scenarios/disks.bash
. "${BASH_SOURCE[0]%/*}/disks.bash"

export TREE=/mnt/tree MODEL=/tmp/suite/model
FILES=("$TREE"/{00..15} "$TREE"/sub/{a,b})
RUN=("$TREE"/{00..15} "$TREE"/{missing,sub,sub/a,link/b})
# Of each file, and how many files follow the first.
PAGES=4 REST=17

setup() {
	fresh_disk
	load_module
}

teardown() {
	local fault
	# Faults that a failed test has left on would make the next one's writes fail.
	for fault in /sys/kernel/debug/fail*/probability; do
		[[ ! -e $fault ]] || echo 0 >"$fault"
	done
	[[ $BATS_TEST_COMPLETED || ! -e $STATS ]] || awk '$2' "$STATS"
	if [[ -d /tmp/export ]]; then
		network 0
		! mountpoint -q "$TREE" || umount -R "$TREE"
		exportfs -ua
		exportfs -f
		rm -r /tmp/export
	fi
	# Lazily, so that what a failed test has left open does not fail the next.
	umount -R /mnt || umount -l /mnt
	! mountpoint -q "$LAYERS/lower" || umount "$LAYERS/lower"
	[[ ! -d $SYSFS ]] || rmmod foreread
	[[ ! -d /sys/fs/cgroup/test ]] || rmdir /sys/fs/cgroup/test
	[[ ! -d /sys/kernel/config/nullb/own ]] || remove_disk own
}

# load_module [PARAMETER...]
load_module() {
	insmod /tmp/suite/foreread.ko "$@"
	cat "$MODEL" >"$SYSFS/model"
}

# learn COMMAND...: put a model of that command in use, as /tmp/model.
learn() {
	[[ -d $SYSFS ]] || return 0
	echo 0 >"$SYSFS/enabled"
	foreread record -o /tmp/trace -- "$@" >/dev/null
	echo 1 >"$SYSFS/enabled"
	foreread train --epochs "${EPOCHS:-16}" -o /tmp/model /tmp/trace
	foreread load /tmp/model
}

# own_disk SHAPE COMMAND...: the command fills /mnt/own, which is then cold on $OWN_DISK.
own_disk() {
	OWN_DISK=$(slow_disk own 32 0)
	mkfs.ext4 -q -b 4096 -O ^has_journal "$OWN_DISK"
	mount --mkdir "$OWN_DISK" /mnt/own
	"${@:2}"
	umount /mnt/own
	shape_disk own "$1"
	mount -o ro "$OWN_DISK" /mnt/own
}

# eventually COMMAND...: within about 20 seconds.
eventually() {
	local deadline=$((SECONDS + 20))
	until "$@" >/dev/null; do
		((SECONDS < deadline)) || break
		sleep 0.05
	done
	((SECONDS < deadline)) || "$@"
}

is_quiet() {
	local reads
	{ [[ ! -e $STATS ]] || (($(counter queued) == 0)); } && read -r reads _ <"/sys/block/${DISK##*/}/inflight" &&
		((reads == 0))
}

# trigger [FILE]: open the run's first file, and wait for all that comes of it.
trigger() {
	: <"${1:-$TREE/00}"
	eventually is_quiet
}

# is VALUE OPERATOR VALUE, as for test(1), but it shows what it compared.
is() {
	test "$@" || ! echo "expected $*"
}

# counts COUNTER OPERATOR VALUE
counts() {
	local value
	value=$(counter "$1")
	test "$value" "$2" "$3" || ! echo "expected $1, which is $value, $2 $3"
}

# caches PAGES FILE...
caches() {
	is "$(files cached "${@:2}")" -eq "$1"
}

as_user() {
	setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"
}

# in_cgroup COMMAND...: in /sys/fs/cgroup/test.
in_cgroup() {
	mkdir -p /sys/fs/cgroup/test
	(echo 0 >/sys/fs/cgroup/test/cgroup.procs && "$@")
}

# throttle BYTES_PER_SECOND: of that cgroup's reads from $DISK.
throttle() {
	mkdir -p /sys/fs/cgroup/test
	echo "$(<"/sys/block/${DISK##*/}/dev") rbps=$1" >/sys/fs/cgroup/test/io.max
}

# slow_fetch: a read of /mnt/large is in flight for half a second, if the module is there.
slow_fetch() {
	files make 8192 /mnt/large
	learn files read "$TREE/00" /mnt/large >/dev/null
	cold
	stat /mnt/large >/dev/null
	throttle $((32 << 10))
	in_cgroup eval ": </mnt/large"
	[[ -d $SYSFS ]] || return 0
	eventually counts source_model_bytes_fetched -gt 0
	caches 0 /mnt/large
}

# nfs_tree OPTIONS: $TREE becomes a mount of /tmp/export, which gets its files.
nfs_tree() {
	if [[ ! -d /tmp/export ]]; then
		mkdir /tmp/export
		# Or this would be fetched for, and pass for a fetch from the server.
		[[ ! -d $SYSFS ]] || echo 0 >"$SYSFS/enabled"
		mv "$TREE"/* /tmp/export
		[[ ! -d $SYSFS ]] || echo 1 >"$SYSFS/enabled"
		network 1000
		serve_nfs /tmp/export 3>&-
		# Files that have just changed are left alone.
		sleep 0.1
	fi
	! mountpoint -q "$TREE" || umount "$TREE"
	mount -t nfs -o "$1" "$SERVER:/tmp/export" "$TREE"
	[[ ! -d $SYSFS ]] || cat "$MODEL" >"$SYSFS/model"
}

# as_without_module COMMAND...: it prints the same with the module as without, and
# with the module it fetches.  Each of the two gets a fresh disk.
as_without_module() {
	local with without
	with=$("$@" 2>&1 3>&-) || ! echo "$with"
	is "$(counter files_fetched stream_bytes_ahead)" -gt 0
	teardown
	fresh_disk
	without=$("$@" 2>&1 3>&-)
	[[ $without ]]
	is "$with" = "$without"
}

# Kilobytes that the kernel holds and cannot reclaim.
kernel_memory() {
	awk '/^(SUnreclaim|VmallocUsed|Percpu):/ { sum += $2 } END { print sum }' /proc/meminfo
}

export -f counter eventually is_quiet trigger is counts caches as_user
