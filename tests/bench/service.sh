#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: the figures of Documentation/service.md, on a disk of 1 ms.
#   tests/vm/run.sh -v -w -m 4G -s 0 tests/bench/service.sh PART...
# The parts are workspaces, replaced, daemon, shipped, teams, try and overhead.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/corpus/lib.sh
. tests/corpus/lib.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh

STATE=/tmp/state
INSIDE=(env -i PATH=/usr/bin HOME=/tmp LANG=C.UTF-8 "$(command -v chroot)" "$ROOT" /bin/sh -c)
# Between two runs, in which the service may train and rest.
PAUSE=120

remount() { storage_unmount && storage_mount; }
run() { "${INSIDE[@]}" "$1" >/dev/null; }

milliseconds() {
	local microseconds
	microseconds=$(timed "${INSIDE[@]}" "$1")
	echo $((${microseconds% *} / 1000))
}

cold() { remount && milliseconds "$1"; }

# The fastest of three, which makes the stall no smaller than it is.
warm() { for _ in 1 2 3; do milliseconds "$1"; done | sort -n | sed -n 1p; }

# report WHAT COMMAND: its cold run now, against the same without the module.
# The service and the models are gone afterwards.
report() {
	local helped stock warm
	helped=$(cold "$2")
	[[ ! ${service-} ]] || stop
	rmmod foreread
	stock=$(cold "$2") warm=$(warm "$2")
	insmod /tmp/foreread.ko
	echo "$1: cold $stock ms, with foreread $helped ms, warm $warm ms:" \
		"$((100 * (stock - helped) / (stock - warm)))% of the stall gone"
}

# start [CONFIGURATION]
start() {
	foreread learn --config "${1:-/dev/null}" --state $STATE 2>>/tmp/said &
	service=$!
	sleep 5
}

stop() {
	kill "$service"
	wait "$service"
	service=
}

# train MODEL COMMAND
train() {
	foreread record -o "$1.trace" -- "${INSIDE[@]}" "$2" >/dev/null
	foreread train -o "$1" "$1.trace"
}

part_workspaces() {
	local job="python3 -c 'import rich.markdown'" n
	for n in {1..5}; do
		mkdir -p $ROOT/builds/job-"$n"
		cp -a $ROOT/usr/lib/python3/dist-packages/{rich,markdown_it,mdurl} $ROOT/builds/job-"$n"
	done
	start
	for n in {1..4}; do
		run "cd /builds/job-$n && $job"
		sleep $PAUSE
	done
	report "fifth workspace" "cd /builds/job-5 && $job"
}

# pack SEED: an archive of 2,000 members, in an order and a size of its own.
pack() {
	run "python3 -c 'if 1:
		import os, random, zipfile
		random.seed($1)
		with zipfile.ZipFile(\"/opt/new\", \"w\") as jar:
			for i in random.sample(range(2000), 2000): jar.writestr(str(i), bytes(24000 + $1))
		os.rename(\"/opt/new\", \"/opt/app.jar\")'"
	sleep $PAUSE
}

part_replaced() {
	local version program="python3 -c 'if 1:
		import random, zipfile
		random.seed(0)
		jar = zipfile.ZipFile(\"/opt/app.jar\")
		for i in random.sample(range(2000), 300): jar.read(str(i))'"
	start
	for version in 1 2; do
		pack $version
		for _ in 1 2; do
			cold "$program" >/dev/null
			sleep $PAUSE
		done
	done
	report "replaced archive, third run" "$program"
}

# A boot is a new module, and what the boot unit does.
part_daemon() {
	local daemon
	start
	"${INSIDE[@]}" "exec python3 -c 'import flask, time; time.sleep(1e6)'" &
	daemon=$!
	sleep $PAUSE
	kill $daemon
	wait $daemon || true
	stop
	rmmod foreread
	insmod /tmp/foreread.ko
	foreread load --state $STATE 2>/dev/null
	start
	report "daemon, second boot" "python3 -c 'import flask'"
}

# The service learns other Python programs, so both models know how the run begins.
part_shipped() {
	local program name
	program=$(workload_command py-template)
	train /tmp/shipped "$program"
	install -D /tmp/shipped $STATE/model
	start
	for name in json csv decimal gzip shlex uuid calendar base64 fractions gettext; do
		run "python3 -c 'import $name'"
		sleep 5
		kill -USR1 "$service"
		sleep 20
	done
	cmp /tmp/shipped $STATE/model
	report "shipped, after $(grep -c 'trained on' /tmp/said) trainings" "$program"
}

# Under the name by which the models know it.
time_open() {
	cp "$(command -v time-open)" $ROOT/tmp
	cat "$ROOT$1" >/dev/null
	"${INSIDE[@]}" "/tmp/time-open $1"
}

part_teams() {
	local teams=(py-template py-markup) team n
	for team in "${teams[@]}"; do train "/tmp/$team" "$(workload_command "$team")"; done
	for team in "${teams[@]}"; do
		for n in 0 1; do foreread load --name "team-$n" "/tmp/${teams[n]}"; done
		report "two teams, $team" "$(workload_command "$team")"
	done
	for n in {1..16}; do
		foreread load --name "team-$n" "/tmp/${teams[n % 2]}"
		((n == 1 || n == 16)) || continue
		echo "warm open, $n loaded: $(time_open /etc/ld.so.cache) ns for a file that all know," \
			"$(time_open /etc/shells) ns for one that none does"
	done
}

part_try() {
	local name program evict
	evict="ROOT=$ROOT KIND=$KIND DISK=$DISK bash -c '$(declare -f storage_{un,}mount)
		storage_unmount; storage_mount'"
	for name in py-template perl-class ruby-data; do
		program=$(workload_command $name)
		train /tmp/own "$program"
		foreread load /tmp/own
		report "$name, as the benchmark times it" "$program"
		foreread try --yes --state $STATE --evict "$evict" -- "${INSIDE[@]}" "$program"
	done
}

# load COUNT: the machine's CPU time in parts of 10,000, over that many jobs of about 14,000 opens.
load() {
	local microseconds
	# shellcheck disable=SC2016 # for the inner shell
	microseconds=$(timed "${INSIDE[@]}" "for job in \$(seq $1); do "'
		sh -c "for i in \$(seq 80); do head -qc1 /usr/lib/python3.*/*.py; done"
		sleep 4; done')
	echo $((10000 * ${microseconds#* } / ${microseconds% *}))
}

# The first jobs are new to the service, and may run up a debt.
part_overhead() {
	local without
	load 1 >/dev/null
	without=$(load 5)
	start
	load 25 >/dev/null
	echo "overhead 1%: the service adds $(($(load 30) - without)) parts in 10,000 of a CPU"
	stop
	start <(echo 'overhead = 100%')
	echo "overhead 100%: the service adds $(($(load 5) - without)) parts in 10,000 of a CPU"
	stop
}

# The guest's own disk is not in virtual time, so nothing may be read from it on the clock.
cp "$MODULE" /tmp
for program in env chroot foreread timed sh; do
	program=$(command -v $program)
	ldd "$program" | grep -o '/[^ ]*' | xargs vmtouch -qtf "$program"
done
# Or every ten seconds khugepaged adds up to 20 ms to whichever run it meets.
echo 86400000 >/sys/kernel/mm/transparent_hugepage/khugepaged/scan_sleep_millisecs

storage_create ext4-1ms
storage_mount
for part; do
	rm -rf $STATE /tmp/said
	insmod /tmp/foreread.ko
	"part_$part"
	rmmod foreread
done
storage_unmount
