#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest, in virtual time: run.sh STORAGE,... [JOB,... [METHOD,...]]
#
# Times jobs on large files, trees and data sets, and appends to /out/large.jsonl.  The programs
# are warm, on /dev/vdb, and only the data is cold.  A job's model is of one earlier run.
# A storage is as in storage.sh, of the kinds ext4, overlay, nfs4 and nocto.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh

FILES=whole,pieces,halves,slices,rows,skips,backwards,pool,crew,sqlite,tac,safetensors,h5py,jar
TREES=du,find,ls,rsync,git,grep,tar
SETS=epoch,epoch-pool,epoch-flat,epoch-no-room
IFS=, read -ra storages <<<"$1"
IFS=, read -ra jobs < <(sed "s/^files$/$FILES/; s/^trees$/$TREES/; s/^sets$/$SETS/" <<<"${2:-files}")
IFS=, read -ra methods <<<"${3:-cold,warm,no-model,foreread}"

PROGRAMS=/mnt/programs
DATA=$PROGRAMS/mnt

# Sets "command", which reads the files in its working directory.
choose() {
	local inside=(chroot "$PROGRAMS" env -C /mnt)
	local confined=(sh -c 'echo 0 >/sys/fs/cgroup/small/cgroup.procs && exec "$@"' confined)
	case $1 in
	whole) command=(dd if=plain of=/dev/null bs=4M iflag=direct status=none) ;;
	one-file) command=(roam mapped large) ;;
	six-files) command=(roam mapped part{1..6}) ;;
	ten-times) command=(roam mapped huge) ;;
	# Of a file that does not fit.
	no-room) command=("${confined[@]}" roam random=3000 plain) ;;
	sparse) command=(roam random=1000 sparse) ;;
	sqlite) command=("${inside[@]}" sqlite3 rows.db 'select sum(price) from item where shop = 7') ;;
	tac) command=("${inside[@]}" tac events.log) ;;
	safetensors) command=("${inside[@]}" /opt/conda/bin/python /data/data.py load) ;;
	h5py) command=("${inside[@]}" /opt/conda/bin/python /data/data.py slice) ;;
	jar) command=("${inside[@]}" java -jar app.jar) ;;
	du) command=("${inside[@]}" du -s tree) ;;
	find) command=("${inside[@]}" find tree -name '*.none') ;;
	ls) command=("${inside[@]}" ls -lR tree) ;;
	rsync) command=("${inside[@]}" rsync -an tree /tmp/copy) ;;
	git) command=("${inside[@]}" git -C tree --no-optional-locks status) ;;
	grep) command=("${inside[@]}" grep -rlF import --exclude-dir=.git tree) ;;
	tar) command=("${inside[@]}" tar cf /dev/zero --exclude=.git tree) ;;
	epoch) command=(epoch read photos 20 100 1) ;;
	epoch-pool) command=(epoch read photos 20 100 8) ;;
	epoch-flat) command=(epoch read flat 1 100000 1) ;;
	epoch-no-room) command=("${confined[@]}" epoch read scans 20 200 1) ;;
	*) command=(roam "$1" plain) ;;
	esac
}

wants() { [[ " ${jobs[*]} " =~ \ (${1//,/|})\  ]]; }

prepare() {
	mount --mkdir -o ro /dev/vdb $PROGRAMS
	mount -t proc proc $PROGRAMS/proc
	mount -t tmpfs tmp $PROGRAMS/tmp
	mount --bind /dev $PROGRAMS/dev
	mkdir /sys/fs/cgroup/small
	echo 96M >/sys/fs/cgroup/small/memory.max
	DISK=$(slow_disk large 6144 0 0)
	mkfs.ext4 -q -b 4096 -N 140000 -E lazy_itable_init=0 -O ^has_journal "$DISK"
	mount "$DISK" $DATA
	# Unwritten blocks would be read without a trip, so each is written once.
	fill() { dd if=/dev/zero of="$DATA/$1" bs=4M count=$(($2 / 4)) seek=$((${3:-0} / 4)) oflag=direct status=none; }
	fill plain 128
	! wants one-file || fill large 384
	! wants ten-times || fill huge 3840
	! wants sparse || fill sparse 32 96
	! wants six-files || for part in {1..6}; do fill "part$part" 64; done
	for pair in sqlite:rows.db tac:events.log safetensors:weights.safetensors h5py:grid.h5 jar:app.jar; do
		! wants "${pair%:*}" || dd if="$PROGRAMS/data/${pair#*:}" of="$DATA/${pair#*:}" bs=4M status=none
	done
	! wants $TREES || cp -a $PROGRAMS/data/tree $DATA
	! wants epoch,epoch-pool || epoch make $DATA/photos 20 100 50
	! wants epoch-flat || epoch make $DATA/flat 1 100000 4
	! wants epoch-no-room || epoch make $DATA/scans 20 200 50
	umount $DATA
}

mount_data() {
	case $KIND in
	nfs4) mount -t nfs -o vers=4.2 "$SERVER:/srv" $DATA ;;
	nocto) mount -t nfs -o vers=4.2,nocto "$SERVER:/srv" $DATA ;;
	overlay) ROOT=$DATA mount_overlay ;;
	*) mount "$DISK" $DATA ;;
	esac
}

run() { env -C $DATA "$@"; }

# The first run also brings the programs in.
train() {
	mount "$DISK" $DATA
	run "${command[@]}" >/dev/null
	if [[ " ${methods[*]} " == *" foreread"* ]]; then
		insmod /tmp/foreread.ko enabled=0
		run foreread record -o /tmp/trace -- "${command[@]}" >/dev/null
		foreread train --epochs 1 -o "/tmp/$1.model" /tmp/trace
		rmmod foreread
	fi
	umount $DATA
}

measure() {
	local before after times
	mount_data
	[[ $3 == cold || $3 == warm ]] || insmod /tmp/foreread.ko
	[[ $3 != foreread* ]] || cat "/tmp/$2.model" >"$SYSFS/model"
	[[ $3 != *warm ]] || run "${command[@]}" >/dev/null
	settle
	read -ra before < <(storage_traffic)
	read -ra times < <(run setsid -w timed "${command[@]}" || echo failed >&2)
	settle
	read -ra after < <(storage_traffic)
	printf '{"storage":"%s","workload":"%s","method":"%s","ms":%d.%d,"cpu_ms":%d,' "$@" \
		$((times[0] / 1000)) $((times[0] % 1000 / 100)) $((times[1] / 1000))
	printf '"bytes":%d,"requests":%d,"counters":{%s}}\n' $((after[0] - before[0])) \
		$((after[1] - before[1])) "$(counters_json)"
	[[ ! -d $SYSFS ]] || rmmod foreread
	ROOT=$DATA storage_unmount
}

cp "$MODULE" /tmp
prepare
for name in "${jobs[@]}"; do
	choose "$name"
	train "$name"
done
# The programs' own disks are not in virtual time, and are to cause no guesses.
blockdev --setra 0 /dev/vda /dev/vdb
timed true >/dev/null
for storage in "${storages[@]}"; do
	KIND=${storage%-*}
	if [[ $KIND == n* ]]; then
		shape_disk large 0us
		mount --mkdir "$DISK" /srv
		vmtouch -qt /srv
		DISK=''
		network "$(microseconds "${storage#*-}")"
		serve_nfs /srv
	else
		shape_disk large "${storage#*-}"
	fi
	for name in "${jobs[@]}"; do
		choose "$name"
		for method in "${methods[@]}"; do
			measure "$storage" "$name" "$method" >>/out/large.jsonl
		done
	done
done
