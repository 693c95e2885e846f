#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest.  Each boot is one phase: "learn" only runs programs, "gain" times them on a
# slow disk, and "containers" does both under podman.  "secure" is for secure-boot.sh.
set -eEuo pipefail
trap '((BASH_SUBSHELL)) || { echo "failed: $BASH_COMMAND"; journalctl -b -n 30 -u "foreread*"; }' ERR
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh
# shellcheck source=tests/corpus/lib.sh
. tests/corpus/lib.sh
# shellcheck source=tests/bench/storage.sh
. tests/bench/storage.sh
# shellcheck source=tests/install/containers.sh
. tests/install/containers.sh

NAMES=(py-arrays py-template perl-class build-tinycdb)
TEAM_JOB=(perl -MPOSIX -MFile::Temp -MGetopt::Long -MIO::Socket -e '')
STATE=/var/lib/foreread
short=()

argument() { grep -oP "$1=\K\w+" /proc/cmdline; }
METHOD=$(argument METHOD)

# Prints the milliseconds, and then pauses as a person would.
time_run() {
	local microseconds
	microseconds=$(workload_run $ROOT "$1" timed 2>/dev/null)
	echo $((${microseconds% *} / 1000))
	sleep 5
	workload_restore $ROOT "$1"
}

# As they are, where nothing is timed.
mount_workloads() {
	KIND=ext4 DISK=/dev/vdb
	mkdir -p $ROOT
	storage_mount
}

install_deb() { dpkg -i foreread_*.deb >/dev/null; }
install_source() { systemctl enable --now foreread-learn; }

install_upgrade() {
	insmod old/foreread.ko*
	dpkg -i --force-depends-version old/foreread_*.deb >/dev/null
	echo 'exclude = /srv/secret' >>/etc/foreread.conf
	systemctl restart foreread-learn
}

kept() { sha256sum /etc/foreread.conf $STATE/model; }
runs() { find $STATE/runs -name '*.trace'; }

upgrade() {
	local before count run
	before=$(kept) count=$(runs | wc -l)
	install_deb
	sleep 10
	systemctl is-active -q foreread-learn
	[[ $(kept) == "$before" ]]
	((count > 0 && $(runs | wc -l) >= count))
	foreread learn --check | grep /srv/secret
	for run in $(runs); do [[ $(foreread inspect --json "$run") == *'"whole":true'* ]]; done
	foreread inspect $STATE/model
	foreread status
	echo "upgraded with $count runs, all whole"
}

# A team's model, for the next boot.
ship() {
	foreread record -o /tmp/team.trace -- "${TEAM_JOB[@]}" >/dev/null
	foreread train -o /tmp/team.model /tmp/team.trace 2>/dev/null
	install -Dm600 -t $STATE/models /tmp/team.model
}

phase_learn() {
	"install_$METHOD"
	mount_workloads
	for name in "${NAMES[@]}" "${NAMES[@]}"; do time_run "$name" >/dev/null; done
	sleep 240
	[[ $METHOD != upgrade ]] || upgrade
	[[ $(LD_DEBUG=libs foreread --version 2>&1) != *R*PATH\ from\ file\ foreread* ]]
	ship
	journalctl -b --no-pager -o cat -u foreread-learn
	storage_unmount
}

# judge WHAT COLD HELPED WARM: a shortfall fails the phase at its end, after all figures.
judge() {
	local gone=$((100 * ($2 - $3) / ($2 - $4)))
	echo "$1: cold $2 ms, with foreread $3 ms, warm $4 ms: $gone% of the stall gone"
	((gone >= 70)) || short+=("$1")
}

# total cold|warm
total() {
	local sum=0
	for name in "${NAMES[@]}"; do
		storage_mount
		sleep 5
		[[ $1 == cold ]] || time_run "$name" >/dev/null
		sum=$((sum + $(time_run "$name")))
		storage_unmount
	done
	echo $sum
}

# Milliseconds for a stretch of warm work with no pause in it.
busy() {
	local microseconds
	# shellcheck disable=SC2016 # for the inner shell
	microseconds=$(timed chroot $ROOT sh -c \
		'for i in $(seq 100); do python3 -c "import json, argparse, logging"; done')
	echo $((${microseconds% *} / 1000))
}

costs() {
	local without with
	storage_mount
	time_run "${NAMES[0]}" >/dev/null
	busy >/dev/null
	without=$(busy)
	systemctl start foreread-learn
	busy >/dev/null
	with=$(busy)
	echo "busy: $without ms without the service, $with ms with it"
	storage_unmount
	((with * 100 < without * 102))
}

purge() {
	dpkg --purge foreread foreread-dkms >/dev/null
	find /etc /usr /var /boot /sys/module -xdev -iname '*foreread*' | diff /dev/null -
}

phase_gain() {
	local helped cold warm
	systemctl is-active -q foreread-learn
	systemctl show -P ExecMainExitTimestampMonotonic foreread-load |
		awk '{ printf "model loaded %.1f s into the boot\n", $1 / 1e6; exit !$1 }'
	grep '^team ' $SYSFS/models
	storage_create ext4-1ms
	helped=$(total cold)
	foreread status
	systemctl stop foreread-learn
	rmmod foreread
	cold=$(total cold) warm=$(total warm)
	systemctl restart foreread-load
	judge programs "$cold" "$helped" "$warm"
	if [[ $METHOD == deb ]]; then
		foreread status --prometheus | promtool check metrics
		costs
	fi
}

phase_containers() {
	containers
	purge
}

refuses_unsigned() {
	local refusal
	# Without its last byte, the signature is not found.
	xz -dcf "$(modinfo -n foreread)" | head -c -1 >/tmp/unsigned.ko
	refusal=$(! insmod /tmp/unsigned.ko 2>&1)
	grep 'Key was rejected' <<<"$refusal"
}

phase_secure() {
	mokutil --sb-state | grep enabled
	grep -F '[integrity]' /sys/kernel/security/lockdown
	refuses_unsigned
	install_deb
	modinfo -F signer foreread | grep DKMS
	ship
	foreread load --name team /tmp/team.model
	drop_caches
	"${TEAM_JOB[@]}" >/dev/null
	foreread status
	grep '^team files_fetched [1-9]' "${STATS%/*}/models"
	systemctl is-active foreread-learn
}

"phase_$(argument PHASE)"
((${#short[@]} == 0))
echo passed
