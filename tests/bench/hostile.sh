#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest, in virtual time: hostile.sh [STORAGE,... [JOB,... [MODEL,...]]]
#
# Times the jobs that guesses hurt most, and appends to /out/hostile.jsonl.  "stock" has no
# module and "none" no model.  The "unrelated" model knows none of a job's files.  The
# "misleading" one knows them all, and expects each to be followed by others.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh
export LC_ALL=C

STORAGES=generous,slow,serial,capped,rbps=1048576,riops=100,nfs
JOBS=one-block,one-of-100,heads,tails,scattered,direct,forget,opens,other-path,turns-wrong
JOBS+=,one-per-folder,sweep-stops,stream-stops,one-row,many-groups,next-reader,bystander
JOBS+=,allocates,working-set,buys-once,buys-and-stops,skips-stop,slices-stop,backwards-stop
JOBS+=,huge-folder,first-match,few-samples,epoch-stops,no-cousins
IFS=, read -ra storages <<<"${1:-$STORAGES}"
IFS=, read -ra jobs <<<"${2:-$JOBS}"
IFS=, read -ra models <<<"stock,${3:-none,unrelated,misleading}"

GROUP=/sys/fs/cgroup/job
FEW=(/mnt/few/{100..199}.dat) MANY=(/mnt/many/{100..499}.dat) LIBRARIES=(/mnt/app/a{10..29}/lib)
OTHERS=(/mnt/app/b{10..29}/conf) INPUTS=(/mnt/dirs/{100..149}/input) PATH_TAKEN=(/mnt/path/{10..69}/file)

# Each prints microseconds: of its run, or for the bystander, of a read at the 99th percentile.
run_job() {
	local name steps=()
	case $1 in
	one-block) confined head "${FEW[50]}" ;;
	one-of-100) confined "${FEW[50]}" compute=5 "${OTHERS[@]}" ;;
	heads) confined head "${MANY[@]}" ;;
	tails) confined tail "${MANY[@]}" ;;
	scattered | opens) confined "${1/opens/open}" "${MANY[@]}" ;;
	direct | forget) confined "$1" "${FEW[@]::40}" ;;
	other-path) confined /mnt/app/main compute=5 "${OTHERS[@]}" ;;
	turns-wrong) confined "${PATH_TAKEN[@]}" "${OTHERS[@]}" ;;
	one-per-folder) confined "${INPUTS[@]}" ;;
	sweep-stops) confined "${MANY[@]::20}" "${OTHERS[@]}" ;;
	stream-stops) confined first=1536 /mnt/app/large "${OTHERS[@]}" ;;
	one-row) confined head /mnt/app/large compute=5 "${OTHERS[@]}" ;;
	many-groups)
		for name in "${INPUTS[@]::20}"; do steps+=(group "$name"); done
		confined "${steps[@]}"
		;;
	next-reader)
		confined head "${FEW[50]}" >/dev/null
		job "${FEW[@]}"
		;;
	bystander)
		job probe=2000 /mnt/app/set &
		confined sleep=200 "${FEW[50]}" /mnt/app/main "${INPUTS[@]}" >/dev/null
		wait $!
		;;
	allocates)
		echo 64M >$GROUP/memory.max
		confined /mnt/app/main "${FEW[50]}" sleep=20 allocate=58
		;;
	working-set)
		echo 64M >$GROUP/memory.max
		confined /mnt/app/set{,,} "${FEW[50]}" /mnt/app/main sleep=3000 >/dev/null
		confined /mnt/app/set
		;;
	buys-once) roaming random=60 /mnt/app/large ;;
	buys-and-stops) roaming random=4 "${LIBRARIES[@]}" "${FEW[@]}" ;;
	skips-stop) roaming skips=6 "${LIBRARIES[@]}" ;;
	slices-stop) roaming slices=4 /mnt/app/{large,set} ;;
	backwards-stop) roaming backwards=4 "${LIBRARIES[@]}" ;;
	no-cousins) confined /mnt/tree/{a..h}/a/1/file compute=5 /mnt/app/main "${LIBRARIES[0]}" ;;
	huge-folder) clocked ls /mnt/set/0 ;;
	first-match) clocked find /mnt/tree -name 3 -path '*/c/*' -quit ;;
	few-samples) clocked epoch read /mnt/set 1 4000 1 20 ;;
	epoch-stops) clocked epoch read /mnt/set 1 4000 1 200 ;;
	*) echo "unknown job $1" >&2 && return 1 ;;
	esac
}

# A job is a process group, as a command in a shell or a container is.
in_group() { (echo 0 >$GROUP/cgroup.procs && exec setsid -w "$@"); }
confined() { in_group job "$@"; }
clocked() { in_group timed "$@" | cut -d' ' -f1; }
roaming() { clocked roam "$@"; }

# make KIB PATH...
make() {
	dirname "${@:2}" | sort -u | xargs mkdir -p
	files make "$@"
}

train() {
	foreread record -o /tmp/trace -- files read "${@:2}"
	foreread train --epochs 2 -o "/tmp/$1.model" /tmp/trace
}

prepare() {
	local i decoyed=()
	DISK=$(slow_disk hostile 512 0 0)
	mkfs.ext4 -qF -b 4096 -N 20000 -E lazy_itable_init=0 -O ^has_journal "$DISK"
	mount "$DISK" /mnt
	make 256 "${FEW[@]}" "${MANY[@]}"
	make 2048 "${LIBRARIES[@]}"
	make 16 /mnt/app/main "${OTHERS[@]}" "${INPUTS[@]}" "${PATH_TAKEN[@]}" \
		/mnt/dirs/{100..149}/{10..29} /mnt/decoys/{0..499}
	make $((56 << 10)) /mnt/app/{large,set}
	make 4 /mnt/tree/{a..h}/{a..h}/{1..5}/file
	epoch make /mnt/set 1 4000 4
	for i in "${!MANY[@]}"; do decoyed+=("${MANY[i]}" "/mnt/decoys/$i"); done
	for i in "${!FEW[@]}"; do decoyed+=("${FEW[i]}" "/mnt/decoys/$((400 + i))"); done
	insmod /tmp/foreread.ko
	train misleading "${PATH_TAKEN[@]}" /mnt/app/main "${LIBRARIES[@]}" /mnt/app/large \
		/mnt/dirs/{100..149}/{input,{10..29}} "${decoyed[@]}"
	train unrelated /mnt/decoys/*
	rmmod foreread
	umount /mnt
}

# A cap's periods count from its setting or its first read, so those come last.
begin() {
	[[ $2 == stock ]] || insmod /tmp/foreread.ko
	[[ ! -e /tmp/$2.model ]] || cat "/tmp/$2.model" >"$SYSFS/model"
	if [[ $1 == nfs ]]; then
		mount -t nfs -o vers=4.2 "$SERVER:/srv" /mnt
	else
		mount -o ro "$DISK" /mnt
	fi
	mkdir $GROUP
	sleep 0.1
	# Without the controller, the job is in the root as far as I/O goes.
	if [[ $1 == r*=* ]]; then
		echo +io >$GROUP/../cgroup.subtree_control
		echo "$(<"/sys/block/${DISK##*/}/dev") $1" >$GROUP/io.max
	else
		echo -io >$GROUP/../cgroup.subtree_control
	fi
}

measure() {
	local us
	begin "$1" "$3"
	us=$(run_job "$2") || us=null
	printf '{"storage":"%s","job":"%s","model":"%s","us":%s,"counters":{%s}}\n' "$@" "$us" \
		"$(counters_json)" >>/out/hostile.jsonl
	umount /mnt
	[[ $3 == stock ]] || rmmod foreread
	rmdir $GROUP
}

cp "$MODULE" /tmp
prepare
# The guest's own programs are to cause no guesses.
blockdev --setra 0 /dev/vda
job >/dev/null
timed roam mapped >/dev/null
for program in ls find epoch; do timed $program --help &>/dev/null || true; done
for storage in "${storages[@]}"; do
	case $storage in
	nfs) shape_disk hostile 0us ;;
	r*=* | generous) shape_disk hostile 1ms ;;
	*) shape_disk hostile "$storage" ;;
	esac
	if [[ $storage == nfs ]]; then
		mount --mkdir -o ro "$DISK" /srv
		vmtouch -qt /srv
		network 1000
		serve_nfs /srv
	fi
	for name in "${jobs[@]}"; do
		for model in "${models[@]}"; do measure "$storage" "$name" "$model"; done
	done
done
