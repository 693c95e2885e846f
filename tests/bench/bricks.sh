#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest, in virtual time: bricks.sh [BUILD,... [METHOD,...]]
#
# The case of Chen et al.: builds on a GlusterFS volume whose brick is cold, on a disk of 8 ms.
# The model is of the brick's server during the ten training builds, so every guess is made
# there, on a local disk.  Appends to /out/results.jsonl.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/corpus/lib.sh
. tests/corpus/lib.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh
# shellcheck source=tests/bench/first-reads.sh
. tests/bench/first-reads.sh

IFS=, read -ra builds <<<"${1:-$(workload_names test project | paste -sd,)}"
IFS=, read -ra methods <<<"${2:-cold,foreread,oracle}"
KIND=gluster BRICK=/mnt/brick

volume() { gluster --mode=script volume "$1" tree >/dev/null; }

# The server's own caches go too.
restart() {
	storage_unmount
	volume stop
	while pidof -q glusterfsd; do sleep 0.1; done
	umount $BRICK
	shape_disk slow "$1"
	mount "$DISK" $BRICK
	volume start
	sleep 1
	storage_mount
}

# The first use of a file also gives it its GlusterFS id, so no timed run has to.
record() {
	restart 0us
	insmod /tmp/foreread.ko enabled=0
	workload_run $ROOT "$1" foreread record -o "/tmp/$1.trace" --pid "$(pidof glusterfsd)" -- &>/dev/null
	rmmod foreread
	workload_restore $ROOT "$1"
}

measure() {
	local side=() before after times
	restart 8ms
	[[ $2 != @(no-model|foreread) ]] || insmod /tmp/foreread.ko
	[[ $2 != foreread ]] || cat /tmp/model >"$SYSFS/model"
	[[ $2 != oracle ]] || side=(-s 'exec replay run / /tmp/pack')
	read -ra before < <(storage_traffic)
	first_reads_follow workload_run $ROOT "$1" timed "${side[@]}" >/tmp/times 2>/dev/null
	read -ra after < <(storage_traffic)
	read -ra times </tmp/times
	printf '{"storage":"bricks-8ms","workload":"%s","method":"%s","ms":%d,"cpu_ms":%d,' "$@" \
		$((times[0] / 1000)) $((times[1] / 1000))
	printf '"bytes":%d,"requests":%d,"first_read_us":%d,"counters":{%s}}\n' $((after[0] - before[0])) \
		$((after[1] - before[1])) "$(first_reads_mean)" "$(counters_json)"
	[[ ! -d $SYSFS ]] || rmmod foreread
	workload_restore $ROOT "$1"
}

cp "$MODULE" /tmp
keep_clock_steady env chroot replay sh
DISK=$(copy_disk /dev/vdb)
mount --mkdir "$DISK" $BRICK
mkdir $ROOT $BRICK/.tree
mv $BRICK/* $BRICK/.tree
mv $BRICK/{.,}tree
network 100
serve_gluster tree $BRICK/tree
storage_mount

for name in $(workload_names train | grep ^build-); do record "$name"; done
foreread train -o /tmp/model /tmp/*.trace
for name in "${builds[@]}"; do
	record "$name"
	replay list "/tmp/$name.trace" >/tmp/pack
	for method in "${methods[@]}"; do measure "$name" "$method" >>/out/results.jsonl; done
done
