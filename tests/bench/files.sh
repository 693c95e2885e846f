#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: files.sh STORAGE METHOD,... WORKLOAD...
#
# Times each workload under each method, and appends to /out/results.jsonl.
# /out holds the model, the pack of all training runs and a pack for each
# workload.  A method "foreread:NAME=VALUE:..." passes those to insmod.
# STORAGE+moved first moves tinycdb's checkout and Python's packages elsewhere.
# STORAGE+cgroup runs everything in an I/O cgroup that has no limit.
# STORAGE+large has the root and the workloads of large/, and takes no model.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/corpus/lib.sh
. tests/corpus/lib.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh
# shellcheck source=tests/bench/first-reads.sh
. tests/bench/first-reads.sh

storage=$1
IFS=, read -ra methods <<<"$2"
shift 2
cp "$MODULE" /tmp
if [[ -e /out/model ]]; then
	cp /out/model /out/*.pack /tmp
	sed -n 's|^[0-9][0-9 ]*/|'$ROOT'/|p' /tmp/train.pack >/tmp/train.list
fi
[[ $storage != *+large ]] || WORKLOADS=tests/bench/large/workloads

load() {
	insmod /tmp/foreread.ko "$@"
	cat /tmp/model >"$SYSFS/model"
}

warm_up() {
	workload_run "$ROOT" "$1" >/dev/null 2>&1
	workload_restore "$ROOT" "$1"
}

# Sets "side" and "wrapper", the commands that run beside the workload and around it.
prepare() {
	local name=$1 method=$2 options
	IFS=: read -ra options <<<"$method"
	side='' wrapper=()
	case ${options[0]} in
	cold) ;;
	warm) warm_up "$name" ;;
	oracle) side="exec replay run $ROOT /tmp/$name.pack" ;;
	list) side="exec replay run $ROOT /tmp/train.pack" ;;
	vmtouch) side='kill -STOP $$; exec vmtouch -qtf -b /tmp/train.list 2>/dev/null' ;;
	table) load gru=0 ;;
	foreread) load "${options[@]:1}" ;;
	no-model) insmod /tmp/foreread.ko ;;
	no-model-warm) insmod /tmp/foreread.ko && warm_up "$name" ;;
	foreread-warm) load && warm_up "$name" ;;
	record-warm)
		insmod /tmp/foreread.ko && warm_up "$name"
		wrapper=(foreread record -o /tmp/trace --)
		;;
	*) echo "unknown method $method" && exit 1 ;;
	esac
}

measure() {
	local name=$1 method=$2 side wrapper before after times follow=() first=null
	[[ $KIND != gluster ]] || follow=(first_reads_follow)
	storage_mount
	prepare "$name" "$method"
	read -ra before < <(storage_traffic)
	"${follow[@]}" workload_run "$ROOT" "$name" timed ${side:+-s "$side"} "${wrapper[@]}" \
		>/tmp/times 2>/tmp/errors || { cat /tmp/errors >&2 && exit 1; }
	settle
	read -ra after < <(storage_traffic)
	read -ra times </tmp/times
	[[ $KIND != gluster ]] || first=$(first_reads_mean)
	printf '{"storage":"%s","workload":"%s","method":"%s","ms":%d.%d,"cpu_ms":%d,' \
		"$storage" "$name" "$method" $((times[0] / 1000)) $((times[0] % 1000 / 100)) \
		$((times[1] / 1000))
	printf '"bytes":%d,"requests":%d,"first_read_us":%s,"counters":{%s}}\n' \
		$((after[0] - before[0])) $((after[1] - before[1])) "$first" "$(counters_json)"
	[[ ! -d $SYSFS ]] || rmmod foreread
	workload_restore "$ROOT" "$name"
	storage_unmount
}

move_trees() {
	storage_mount
	mkdir -p "$ROOT/src/me"
	mv "$ROOT/src/tinycdb" "$ROOT/src/me/database"
	mv "$ROOT/usr/lib/python3/dist-packages" "$ROOT/opt/site"
	storage_unmount
	sed 's|/src/tinycdb|/src/me/database|; s| python3 | PYTHONPATH=/opt/site&|g' \
		"$WORKLOADS" >/tmp/workloads
	WORKLOADS=/tmp/workloads
}

keep_clock_steady env chroot foreread replay vmtouch sh
mapfile -t PARTS < <(printf '/tmp/%s.pack\n' "$@")
storage_create "${storage%+*}"
[[ $storage != *+moved ]] || move_trees
if [[ $storage == *+cgroup ]]; then
	mkdir /sys/fs/cgroup/bench
	echo 0 >/sys/fs/cgroup/bench/cgroup.procs
fi
for name; do
	for method in "${methods[@]}"; do
		measure "$name" "$method" >>/out/results.jsonl
	done
done
