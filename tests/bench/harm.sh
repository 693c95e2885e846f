#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest, in virtual time: what wrong predictions cost.  Appends to /out/harm.jsonl.
#
# The workload hashes one file in each of many folders.  The "unrelated" model
# knows none of them.  The "misleading" one knows them all, and expects each to
# be followed by 40 files that the workload never opens.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
export LC_ALL=C

# Backwards, so that no model can have learnt the order.
WORKLOAD=(/mnt/{199..100}/input)
# Another reader shares the disk at this bandwidth.
THROTTLED_MIB=50

train() {
	foreread record -o /tmp/trace -- files read "${@:2}"
	foreread train --epochs 1 -o "/tmp/$1.model" /tmp/trace
}

prepare() {
	mkdir -p /tmp/tree/{100..199}
	files make 128 /tmp/tree/{100..199}/input
	files make 16 /tmp/tree/{100..199}/{10..49}.dat
	FAST=$(slow_disk fast 128 1000) THROTTLED=$(slow_disk throttled 128 1000 $THROTTLED_MIB)
	mkfs.ext4 -qF -b 4096 -O ^has_journal -d /tmp/tree "$FAST"
	dd if="$FAST" of="$THROTTLED" bs=4M oflag=direct status=none
	mount "$FAST" /mnt
	insmod /tmp/foreread.ko
	train misleading /mnt/{100..199}/{input,{10..49}.dat}
	train unrelated /mnt/10{0..9}/{10..49}.dat
	rmmod foreread
	sha256sum "${WORKLOAD[0]}" >/dev/null
	umount /mnt
}

# begin DISK MODEL
begin() {
	mount -o ro "$1" /mnt
	[[ $2 != none ]] || return 0
	insmod /tmp/foreread.ko
	cat "/tmp/$2.model" >"$SYSFS/model"
}

# end CASE MODEL MICROSECONDS
end() {
	local fetched=0
	if [[ $2 != none ]]; then
		fetched=$(counter files_fetched)
		rmmod foreread
	fi
	umount /mnt
	printf '{"case":"%s","model":"%s","us":%d,"files_fetched":%d}\n' "$@" "$fetched" |
		tee -a /out/harm.jsonl
}

stale_model() {
	local times
	begin "$FAST" "$1"
	read -ra times < <(timed sha256sum "${WORKLOAD[@]}")
	end "the run" "$1" "${times[0]}"
}

other_reader() {
	begin "$THROTTLED" "$1"
	fio --name=reader --filename="$THROTTLED" --readonly --direct=1 --rw=randread --bs=4k \
		--time_based --runtime=2 --output-format=json --output=/tmp/reader.json &
	# Until fio is reading, or the first and worst burst would go unseen.
	local before
	before=$(bytes_read "$THROTTLED")
	while (($(bytes_read "$THROTTLED") < before + (64 << 10))); do sleep 0.02; done
	sha256sum "${WORKLOAD[@]}" >/dev/null
	wait $!
	end "p99 of another reader" "$1" \
		"$(jq '.jobs[0].read.clat_ns.percentile["99.000000"] / 1000 | floor' /tmp/reader.json)"
}

cp "$MODULE" /tmp
prepare
for model in none unrelated misleading; do stale_model $model; done
for model in none misleading; do other_reader $model; done
