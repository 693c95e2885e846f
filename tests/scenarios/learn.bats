#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The service, without systemd.

load lib
load service

STATE=/tmp/state

has_loaded() { (($(counter models_loaded) == $1)); }

start() {
	printf 'include = /mnt\noverhead = 100%%\n' >/tmp/learn.conf
	foreread learn --config /tmp/learn.conf --state $STATE 3>&- &
	service=$!
	eventually is_recording
}

# program VERSION: reads its own files, and then a library's.
program() { files read "${RUN[@]}" /mnt/lib-"$1"/{00..23}; }

# teach VERSION CONDITION...: until that holds.
teach() {
	mkdir "/mnt/lib-$1"
	files make 16 /mnt/lib-"$1"/{00..23}
	program "$1"
	program "$1"
	kill -USR1 "$service"
	eventually "${@:2}"
}

# covers VERSION: the library's first file brings in most of the others.
covers() {
	cold
	trigger "/mnt/lib-$1/00"
	is "$(files cached /mnt/lib-"$1"/{01..23})" -ge $((20 * PAGES))
}

@test "the service learns, follows an upgrade, and leaves a model behind" {
	rmmod foreread
	insmod /tmp/suite/foreread.ko
	start
	teach 1 has_loaded 1
	covers 1
	teach 2 has_loaded 2
	stop
	covers 2
	[[ $(foreread status --json) == *'"files_fetched":'[1-9]* ]]
	is "$(find $STATE -perm /077)" = ""

	rmmod foreread
	insmod /tmp/suite/foreread.ko
	start
	covers 2
}

@test "the service learns beside a model that was loaded by hand" {
	before=$(<"$SYSFS/models")
	start
	teach 1 has_loaded 2
	is "$(grep -v ^learned "$SYSFS/models")" = "$before"
	covers 1
}

# Prints how often the service runs in two idle seconds.  It would hear of any new process.
idle_wakeups() {
	local name value count=0
	mkfifo /mnt/silence
	for pause in 5 2; do
		read -rt $pause <>/mnt/silence
		count=$((-count))
		while read -r name value; do
			[[ $name != *ctxt_switches: ]] || count=$((count + value))
		done <"/proc/$1/status"
	done
	echo $count
}

@test "on an idle machine the service records, and does not poll" {
	start
	# A new kernel thread is a fork too, and costs up to three.
	is "$(bash -c "$(declare -f idle_wakeups); idle_wakeups $service")" -le 6
	is_recording
}
