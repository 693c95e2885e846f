#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: streams.sh [all | STORAGE:READER,...[:SETTING,...]]...
#
# Times each reader under each setting, and appends to /out/streams.jsonl.
# A storage is ext4, xfs, overlay, nfs or gluster and a delay, as in ext4-5ms:
# a disk's latency at 250 MiB/s, or a network's round trip.  A setting is a
# value of read_ahead_kb with no module, or "foreread" on top of 128.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh

MEGABYTES=${MEGABYTES:-128}
SETTINGS=128,1024,4096,15360,foreread
DEFAULT=('ext4-5ms:one,small,runs-256k,mixed')
ALL=(
	ext4-{100us,1ms}':one,eight,small,mixed'
	'ext4-5ms:one,eight,small,mixed,mmap,dd-4k,dd-1M,middle'
	'ext4-1ms:random,runs-64k,runs-256k,runs-1m,runs-2m,runs-4m,heads,crowd:128,4096,foreread'
	{xfs,overlay}'-5ms:one,mmap'
	{nfs,gluster}'-1ms:one,eight,small'
)
BACK=/mnt/back
CROWD=/sys/fs/cgroup/crowd

# Readers.  Each prints the KiB/s of each of its groups of jobs.

# Without fadvise_hint=0, fio would tell the kernel what it is about to do.
run_fio() {
	fio --output-format=terse --group_reporting --thread --fadvise_hint=0 --invalidate=0 \
		--readonly --directory=$ROOT --bs=128k "$@" | cut -d';' -f7
}

# timed_read MEGABYTES COMMAND...
timed_read() {
	timed "${@:2}" | awk -v kib=$(($1 << 10)) '{ printf "%.0f\n", kib * 1e6 / $1 }'
}

# runs SIZE: fio's options for a job that reads runs of that size at random offsets.
runs() {
	echo --name=runs --filename=large --bs=16k --norandommap \
		--rw=randread:$(($(numfmt --from=iec "${1^^}") >> 14))
}

# One read is shorter than a tick of the disk's throttle, so take the mean of several.
read_small() {
	for _ in {1..8}; do
		vmtouch -qe $ROOT/small
		sleep 0.05
		timed_read 4 cat $ROOT/small
	done | awk '{ time += 1 / $1 } END { printf "%.0f\n", NR / time }'
}

# Only the readers' page cache is to fill the cgroup, so they are threads of one small program.
read_crowd() {
	mkdir $CROWD
	echo 256M >$CROWD/memory.max
	(echo $BASHPID >$CROWD/cgroup.procs && timed_read 1000 readers $ROOT/crowd.*)
	grep -qx 'oom_kill 0' $CROWD/memory.events
	rmdir $CROWD
}

# shellcheck disable=SC2046 # runs prints several options
reader() {
	case $1 in
	one) run_fio --name=one --filename=large ;;
	mmap) run_fio --name=one --filename=large --ioengine=mmap ;;
	middle) run_fio --name=one --filename=large --offset=8m ;;
	eight) run_fio --name=part --numjobs=8 --filename_format="part.\$jobnum" ;;
	dd-*) timed_read "$MEGABYTES" dd if=$ROOT/large bs="${1#*-}" status=none ;;
	small) read_small ;;
	heads) timed_read 64 head -qc 1M $ROOT/head.* ;;
	random) run_fio --name=random --filename=large --rw=randread --bs=4k --io_size=2m ;;
	runs-*) run_fio $(runs "${1#*-}") --io_size=$((MEGABYTES / 4))m ;;
	mixed)
		run_fio --exitall --exit_what=all --name=stream --filename=other \
			$(runs 256k) --new_group
		;;
	crowd) read_crowd ;;
	*) echo "unknown reader $1" >&2 && return 1 ;;
	esac
}

# Storage.

# fill FOLDER NAME MEGABYTES [COUNT]
fill() {
	local name names=("$2")
	[[ -z ${4-} ]] || mapfile -t names < <(seq -f "$2.%g" 0 $(($4 - 1)))
	for name in "${names[@]}"; do
		[[ -e $1/$name ]] ||
			dd if=/dev/zero of="$1/$name" bs=1M count="$3" oflag=direct status=none
	done
}

# make_files FOLDER READER
make_files() {
	case $2 in
	eight) fill "$1" part $((MEGABYTES / 8)) 8 ;;
	mixed) fill "$1" other "$MEGABYTES" && make_files "$1" one ;;
	small) fill "$1" small 4 ;;
	heads) fill "$1" head 4 64 ;;
	crowd) fill "$1" crowd 2 500 ;;
	*) fill "$1" large "$MEGABYTES" ;;
	esac
}

# A server's disk has no delay, and its cache stays warm: only the client is cold.
create() {
	local delay
	KIND=${1%-*} delay=$(microseconds "${1#*-}")
	case $KIND in
	nfs | gluster) DISK=$(slow_disk "$1" 2048 0 0) ;;
	*) DISK=$(slow_disk "$1" 2048 "$delay") ;;
	esac
	if [[ $KIND == xfs ]]; then mkfs.xfs -q "$DISK"; else
		mkfs.ext4 -q -E lazy_itable_init=0 -T largefile -O ^has_journal "$DISK"
	fi
	mkdir -p $ROOT $BACK
	mount "$DISK" $BACK
	mkdir $BACK/{files,upper,work}
	case $KIND in
	nfs) network 0 && serve_nfs $BACK/files ;;
	gluster) network 0 && serve_gluster "$1" $BACK/files ;;
	esac
	[[ $KIND != @(nfs|gluster) ]] || network "$delay"
}

attach() {
	case $KIND in
	nfs) mount -t nfs -o vers=4.2 "$SERVER:$BACK/files" $ROOT ;;
	gluster) mount -t glusterfs "$SERVER:$1" $ROOT ;;
	overlay)
		mount -t overlay -o lowerdir=$BACK/files,upperdir=$BACK/upper,workdir=$BACK/work \
			overlay $ROOT
		;;
	*) mount --bind $BACK/files $ROOT ;;
	esac
}

destroy() {
	umount $ROOT
	case $KIND in
	nfs) exportfs -u "$SERVER:$BACK/files" && exportfs -f ;;
	gluster) gluster --mode=script volume stop "$1" >/dev/null ;;
	esac
	umount $BACK
	remove_disk "$1"
}

set_readahead() {
	case $KIND in
	nfs | gluster) echo "$1" >"/sys/class/bdi/$(mountpoint -d $ROOT)/read_ahead_kb" ;;
	*) echo "$1" >"/sys/block/${DISK##*/}/queue/read_ahead_kb" ;;
	esac
}

traffic() {
	case $KIND in
	nfs | gluster) cat /sys/class/net/lo/statistics/rx_bytes ;;
	*) bytes_read "$DISK" ;;
	esac
}

# measure STORAGE READER SETTING
measure() {
	local before speeds
	vmtouch -qe $ROOT
	set_readahead "${3/foreread/128}"
	[[ $3 != foreread ]] || insmod /tmp/foreread.ko
	before=$(traffic)
	speeds=$(reader "$2" | paste -sd,)
	# What was asked for and never used still counts.
	sleep 0.2
	printf '{"kernel":"%s","storage":"%s","reader":"%s","setting":"%s",' "$KERNEL" "$@"
	printf '"kib_per_s":[%s],"bytes":%d,"counters":{%s}}\n' \
		"$speeds" $(($(traffic) - before)) "$(counters_json)"
	[[ $3 != foreread ]] || rmmod foreread
}

run_cell() {
	local storage readers settings name setting
	IFS=: read -r storage readers settings <<<"$1"
	settings=${settings:-$SETTINGS}
	create "$storage"
	[[ $KIND == overlay ]] || attach "$storage"
	for name in ${readers//,/ }; do
		make_files "$([[ $KIND == gluster ]] && echo $ROOT || echo $BACK/files)" "$name"
	done
	[[ $KIND != overlay ]] || attach "$storage"
	[[ $KIND != @(nfs|gluster) ]] || vmtouch -qt $BACK/files
	for name in ${readers//,/ }; do
		for setting in ${settings//,/ }; do
			measure "$storage" "$name" "$setting" | tee -a /out/streams.jsonl
		done
	done
	destroy "$storage"
}

cp "$MODULE" /tmp
# The first setting must not pay for loading the readers.
vmtouch -qt "$(command -v cat)" "$(command -v dd)" "$(command -v head)" \
	/usr/local/bin/{readers,timed}
fio --name=warm --ioengine=null --size=1m --thread >/dev/null
(($#)) || set -- "${DEFAULT[@]}"
[[ $1 != all ]] || set -- "${ALL[@]}"
for cell; do
	run_cell "$cell"
done
