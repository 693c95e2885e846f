#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: jobs that read more than their cgroup's memory holds, under each kind of LRU.
# Appends to /out/loop.jsonl.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh

GROUP=/sys/fs/cgroup/loop
FILES=768 KIB=128 LIMIT=64M

disk=$(slow_disk loop 192 1000)
mkfs.ext4 -q "$disk"
mount "$disk" /mnt
head -c $((FILES * KIB))K /dev/zero | split -b ${KIB}K - /mnt/
printf '%s\n' /mnt/??* | grep -v lost | shuf --random-source=/usr/bin/bash >/tmp/loop
cp "$MODULE" /tmp

# "switches" is the worst for giving files up: the loop ends just as it has been seen.
cat /tmp/{loop,loop,loop,loop} >/tmp/loops
for seed in cksum ls cat sort; do shuf --random-source=/usr/bin/$seed /tmp/loop; done >/tmp/shuffles
head -n $((FILES / 2)) /tmp/loop >/tmp/half
cat /tmp/{loop,loop,half,half,half,half} >/tmp/switches
tac /tmp/loop >/tmp/wrong

insmod /tmp/foreread.ko enabled=0
for name in loop wrong; do
	foreread record -o /tmp/trace -- xargs -a /tmp/$name cksum >/dev/null
	foreread train --epochs 2 -o /tmp/$name.model /tmp/trace
done
rmmod foreread
blockdev --setra 0 /dev/vda

# measure LRU JOB stock|none|MODEL
measure() {
	local before took given_up=0
	umount /mnt
	mount "$disk" /mnt
	mkdir $GROUP
	echo $LIMIT >$GROUP/memory.max
	[[ $3 == stock ]] || insmod /tmp/foreread.ko
	[[ ! -e /tmp/$3.model ]] || cat "/tmp/$3.model" >"$SYSFS/model"
	before=$(bytes_read "$disk")
	took=$(echo 0 >$GROUP/cgroup.procs && timed xargs -a "/tmp/$2" cksum)
	if [[ $3 != stock ]]; then
		given_up=$(counter files_given_up)
		rmmod foreread
	fi
	printf '{"lru":"%s","job":"%s","model":"%s","ms":%d,"mib":%d,"given_up":%d}\n' "$@" \
		$((${took% *} / 1000)) $((($(bytes_read "$disk") - before) >> 20)) "$given_up" \
		>>/out/loop.jsonl
	rmdir $GROUP
}

for lru in classic:n MGLRU:y; do
	echo "${lru#*:}" >/sys/kernel/mm/lru_gen/enabled
	for model in stock none loop wrong; do measure "${lru%:*}" loops $model; done
	for job in shuffles switches; do
		for model in stock none; do measure "${lru%:*}" $job $model; done
	done
done
