#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: a trained workload that loops over twice its cgroup's memory,
# under each kind of LRU.  Appends to /out/loop.jsonl.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh

GROUP=/sys/fs/cgroup/loop
FILES=1000 KIB=128 LIMIT=64M

disk=$(slow_disk loop 192 1000)
mkfs.ext4 -q "$disk"
mount "$disk" /mnt
head -c $((FILES * KIB))K /dev/zero | split -b ${KIB}K - /mnt/
printf '%s\n' /mnt/??* | grep -v lost | shuf --random-source=/usr/bin/bash >/tmp/order
mapfile -t files </tmp/order

insmod "$MODULE"
foreread record -o /tmp/trace -- cksum "${files[@]}" >/dev/null
foreread train -o /tmp/model /tmp/trace
rmmod foreread

# measure LRU METHOD LIMIT [PARAMETER...]: three rounds, after one that is not timed.
measure() {
	local before took counters=(0 0)
	umount /mnt
	mount "$disk" /mnt
	mkdir $GROUP
	echo "$3" >$GROUP/memory.max
	if (($# > 3)); then
		insmod "$MODULE" "${@:4}"
		cat /tmp/model >"$SYSFS/model"
	fi
	(echo 0 >$GROUP/cgroup.procs && cksum "${files[@]}" >/dev/null)
	before=$(bytes_read "$disk")
	took=$(echo 0 >$GROUP/cgroup.procs && timed cksum "${files[@]}" "${files[@]}" "${files[@]}")
	if (($# > 3)); then
		counters=("$(counter files_kept)" "$(counter files_given_up)")
		rmmod foreread
	fi
	printf '{"lru":"%s","method":"%s","ms":%d,"bytes":%d,"kept":%d,"given_up":%d}\n' "$1" "$2" \
		$((${took% *} / 1000)) $(($(bytes_read "$disk") - before)) "${counters[@]}" \
		>>/out/loop.jsonl
	rmdir $GROUP
}

for lru in classic:n MGLRU:y; do
	echo "${lru#*:}" >/sys/kernel/mm/lru_gen/enabled
	measure "${lru%:*}" warm max
	measure "${lru%:*}" stock $LIMIT
	measure "${lru%:*}" "no hints" $LIMIT replace=0
	measure "${lru%:*}" foreread $LIMIT enabled=1
done
