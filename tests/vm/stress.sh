#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: stress.sh SECONDS [LOADS] does everything to the module at once.
# For run.sh -k debug -c 4; with -w it also runs parallel builds.
#
# It goes on beyond SECONDS until it has loaded and unloaded the module LOADS
# times.  Each time it swaps the model at least twice.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
export LC_ALL=C

DURATION=${1:?expected a number of seconds} LOADS=${2:-3}
STATE=/tmp/stress REST=8
# /mnt/steady is only read, /mnt/busy is rearranged, and /mnt/flaky comes, goes and fails.
STEADY=(/mnt/steady/{a,b,c}/{00..15}.h)
BUSY=(/mnt/busy/{a,b}/{0..7})
FLAKY=(/mnt/flaky/{00..15})

fail() { echo "$*" | tee -a $STATE/failures; }

checksums() { sha256sum "${STEADY[@]}" /mnt/steady/large "${FLAKY[@]}"; }

build() {
	chroot /mnt/work make -s -B -j2 -C /tmp/build one.o two.o &&
		cat /mnt/work/tmp/build/*.o | sha256sum
}

prepare_files() {
	mkdir -p $STATE /mnt/{steady,busy,flaky,merged,work} /sys/fs/cgroup/stress
	DISK=$(slow_disk main 128 1000) FLAKY_DISK=$(slow_disk flaky 16 1000)
	mkfs.ext4 -qF -b 4096 "$DISK"
	mkfs.ext4 -qF -b 4096 -O ^has_journal "$FLAKY_DISK"
	mount "$DISK" /mnt/steady
	mount "$FLAKY_DISK" /mnt/flaky
	mkdir -p /mnt/steady/{a,b,c,busy/{a,b}}
	mount --bind /mnt/steady/busy /mnt/busy
	files make 16 "${STEADY[@]}" /mnt/steady/c/{16..31}.h "${BUSY[@]}" "${FLAKY[@]}"
	files make 6144 /mnt/steady/large
	epoch make /mnt/steady/set 8 40 4
	checksums >$STATE/checksums
	: >$STATE/busy
	mkfifo $STATE/silence
	echo 32M >/sys/fs/cgroup/stress/memory.high
	[[ -b /dev/vdb ]] || return 0
	mount /dev/vdb /mnt/work
	mkdir -p /mnt/work/tmp/build
	printf '#include <stdio.h>\nint one(void) { return puts("1"); }\n' >/mnt/work/tmp/build/one.c
	printf '#include <string.h>\nint two(char *s) { return strlen(s); }\n' >/mnt/work/tmp/build/two.c
}

prepare_models() {
	local traces=("$STATE"/{files,flaky}.trace)
	cp "$MODULE" $STATE
	insmod $STATE/foreread.ko
	foreread record -o "${traces[0]}" -- files read "${STEADY[@]:0:32}" /mnt/busy/a "${BUSY[@]}"
	foreread record -o "${traces[1]}" -- files read "${FLAKY[@]}" "${STEADY[@]:0:4}"
	foreread train --epochs 1 -o $STATE/0.model "${traces[@]}"
	if [[ -b /dev/vdb ]]; then
		traces+=("$STATE/build.trace")
		foreread record -o "${traces[2]}" -- bash -c "$(declare -f build); build" >$STATE/built
	fi
	foreread train --epochs 1 --seed 2 -o $STATE/1.model "${traces[@]}"
	rmmod foreread
	umount /mnt/flaky
}

# check COMMAND...: "files read" may meet an injected fault, but never wrong data.
check() {
	local status=0
	"$@" 2>/dev/null || status=$?
	((status != 3)) || fail "wrong data from $*"
}

pause() {
	local end=$((SECONDS + $1))
	# Nobody writes there, so this sleeps without a process.
	until ((SECONDS >= end)) || [[ -e $STATE/stop ]]; do read -rt 1 <>$STATE/silence || true; done
}

# Each of these is run again and again, all at once.

read_as_user() {
	files evict "${STEADY[@]}"
	check setpriv --reuid $((1000 + RANDOM % 3)) files read "${STEADY[@]}" "${BUSY[@]}"
}

read_in_cgroup() {
	echo 0 >/sys/fs/cgroup/stress/cgroup.procs
	files evict /mnt/steady/large
	check unshare -m files read /mnt/steady/large "${BUSY[@]}"
}

read_with_faults() {
	files evict "${STEADY[@]:0:16}"
	(echo 1 >/proc/self/make-it-fail && for name in "${STEADY[@]:0:16}"; do : <"$name"; done) \
		2>/dev/null || true
	pause 1
}

# No model knows these.
read_in_order() {
	files evict /mnt/steady/c/*
	check files read /mnt/steady/c/* "${BUSY[@]}"
	pause 1
}

read_in_no_order() {
	files evict /mnt/steady/large /mnt/steady/set/*/*
	{
		roam slices /mnt/steady/large
		roam faults=100 /mnt/steady/large
		epoch read /mnt/steady/set 8 40 2
		du /mnt/steady
	} &>/dev/null || true
	pause 1
}

fork_and_exit() {
	for name in "${STEADY[@]:RANDOM % 40:8}"; do
		( (: <"$name") &) &
	done
	wait
}

rearrange() {
	local name=${BUSY[RANDOM % 16]}
	files make $((4 << RANDOM % 6)) /mnt/busy/new
	mv /mnt/busy/new "$name"
	files evict "$name"
	rm -f "${BUSY[RANDOM % 16]}"
	ln -sfT "${STEADY[RANDOM % 48]}" "${BUSY[RANDOM % 16]}"
	mv /mnt/busy/b /mnt/busy/away
	mv /mnt/busy/away /mnt/busy/b
}

# remount TARGET ARGUMENTS_OF_ROUNDS...
remount() {
	local target=$1 said
	shift
	said=$(rounds 4 "$@" 2>&1) || true
	[[ $said != *umount* ]] || echo "$said" | tee -a $STATE/busy
	while mountpoint -q "$target"; do umount "$target" || sleep 1; done
}

mount_and_unmount() {
	remount /mnt/flaky ext4 "$FLAKY_DISK" /mnt/flaky errors=continue "${FLAKY[0]}"
	remount /mnt/merged overlay overlay /mnt/merged lowerdir=/mnt/steady/c:/mnt/steady/b \
		/mnt/merged/20.h /mnt/steady/c/2?.h
}

drop() {
	echo $((1 + RANDOM % 3)) >/proc/sys/vm/drop_caches
	pause 3
}

# Unbound workers of high priority are ours; new ones come all the time.
mark_workers() {
	for task in $(ps -eo pid,ni,comm | awk '$2 == -20 && $3 ~ /^kworker\/u/ { print $1 }'); do
		echo 1 2>/dev/null >"/proc/$task/make-it-fail" || true
	done
	pause 3
}

upload() { cat "$STATE/$((RANDOM % 2)).model" 2>/dev/null >"$SYSFS/model"; }

meddle() {
	local settings=("$SYSFS/enabled=0" "$PARAMETERS"/{workers={1,64},budget={1M,1G},simd=N})
	local setting=${settings[RANDOM % 2 * (RANDOM % 6)]}
	{
		echo "${setting#*=}" >"${setting%=*}"
		echo 1 >"$SYSFS/enabled"
		((RANDOM % 4)) || upload
	} 2>/dev/null || true
	pause 1
}

record() {
	check foreread record -o $STATE/trace -- files read "${STEADY[@]:0:8}" "${BUSY[@]:0:4}"
	pause 5
}

compile() {
	[[ $(build) == "$(<$STATE/built)" ]] || fail "a build went wrong"
}

# repeat FUNCTION: in the background until told to stop, leaving a line for each round.
repeat() {
	(
		trap '(($? == 0)) || fail "$1 broke off"' EXIT
		until [[ -e $STATE/stop ]]; do
			began=$SECONDS
			"$1"
			echo "$1" >>$STATE/rounds
			# Where CPUs are emulated, the jobs must rest or the loads never add up.
			[[ ! -e $STATE/behind ]] || pause $((1 + (SECONDS - began) * REST))
		done
	) &
}

declare -A total=([loads]=0 [swaps]=0)

one_life() {
	local counters name value
	counters=$(life $STATE/{foreread.ko,0.model,1.model} "${STEADY[@]:0:24}")
	while read -r name value; do
		total[$name]=$((${total[$name]:-0} + value))
	done <<<"$counters"
	total[loads]=$((total[loads] + 1))
	total[swaps]=$((total[models_loaded] - total[loads]))
}

report() {
	reported=$SECONDS
	echo "$SECONDS s: ${total[loads]} loads and unloads, ${total[swaps]} model swaps," \
		"${total[files_fetched]} files fetched, ${total[streams]} streams, ${total[sweeps]} sweeps," \
		"${total[purchases]} purchases, ${total[dirs_listed]} folders listed," \
		"${total[umounts_delayed]} unmounts delayed, ${total[refused_error]} failed fetches"
}

faults() {
	[[ $KERNEL == debug ]] || return 0
	for kind in failslab fail_page_alloc fail_make_request; do inject $kind "$1"; done
	echo $(($1 > 0)) >"/sys/block/${FLAKY_DISK##*/}/make-it-fail"
}

# Each load and unload waits for many grace periods.
echo 1 >/sys/kernel/rcu_expedited
prepare_files
prepare_models
faults 3
echo "prepared in $SECONDS s"
SECONDS=0 reported=0
for job in read_{as_user,in_cgroup,in_order,in_no_order} fork_and_exit rearrange mount_and_unmount \
	drop meddle record; do
	repeat "$job"
done
[[ $KERNEL != debug ]] || { repeat mark_workers && repeat read_with_faults; }
[[ ! -b /dev/vdb ]] || repeat compile
renice -n -10 $$ >/dev/null

while ((SECONDS < DURATION || total[loads] < LOADS)); do
	one_life
	if ((total[loads] * DURATION < LOADS * SECONDS)); then
		: >$STATE/behind
	elif [[ -e $STATE/behind ]]; then
		rm $STATE/behind
	fi
	((SECONDS < reported + 60)) || report
done
touch $STATE/stop
report
wait
faults 0

sort $STATE/rounds | uniq -c
echo "$(wc -l <$STATE/busy) unmounts found their mount busy"
drop_caches
mount -o ro "$FLAKY_DISK" /mnt/flaky
checksums | cmp - $STATE/checksums
files read "${BUSY[@]}"
((total[files_fetched])) || fail "nothing was fetched"
[[ ! -e $STATE/failures ]]
echo "every checksum is right"
