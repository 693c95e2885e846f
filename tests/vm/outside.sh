#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# In the guest: outside.sh [STRESSOR...] runs test suites that others wrote,
# without foreread and with it, and fails unless the results are the same.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh

(($#)) || set -- access chmod chown copy-file dentry dir dirdeep dnotify fallocate fcntl fiemap \
	filename flock fpunch getdent hdd inotify lease link lockf lockofd open readahead rename \
	seek symlink utime xattr

# job NAME OPTION...
job() {
	fio --name="$1" --directory=/mnt --nrfiles=32 --size=8M --bs=16k \
		--file_service_type=sequential --openfiles=1 --verify=crc32c --verify_state_save=0 \
		--randseed=1 --output-format=json "${@:2}"
}

# The files are written, and then verified from a cold cache.  With
# --verify_only fio would open them to write, which foreread does not hear.
verify_with_fio() {
	job "$1" --rw="$1" --do_verify=0 >/dev/null
	sync
	files evict "/mnt/$1".*
	job "$1" --rw="${1/write/read}" --invalidate=0 --fadvise_hint=0 |
		jq -r '.jobs[] | "fio \(.jobname): error \(.error), \(.read.io_bytes) bytes verified"'
}

# The stressors' files live for a moment, and would otherwise never be cold.
evict_until_stopped() {
	until [[ -e /tmp/stop ]]; do
		sync -f /mnt
		echo 64M >/sys/fs/cgroup/outside/memory.reclaim 2>/dev/null || true
		sleep 0.2
	done
}

stressor() (
	echo 0 >/sys/fs/cgroup/outside/cgroup.procs
	local bytes=()
	[[ ! $1 =~ ^(copy-file|fallocate|fiemap|hdd|readahead)$ ]] || bytes=("--$1-bytes" 128M)
	stress-ng --quiet --temp-path /mnt --verify --timeout 1 "--$1" 1 "${bytes[@]}" >&2
)

suites() {
	verify_with_fio write
	verify_with_fio randwrite
	rm -f /tmp/stop
	evict_until_stopped &
	for name; do
		stressor "$name" && echo "stress-ng $name: passed" || echo "stress-ng $name: status $?"
	done
	touch /tmp/stop
	wait $!
}

disk=$(slow_disk outside 512 200)
mkfs.ext4 -qF -b 4096 "$disk"
mount "$disk" /mnt
mkdir /sys/fs/cgroup/outside
suites "$@" >/tmp/without

insmod "$MODULE"
foreread record -o /tmp/trace -- sh -c 'cat /mnt/write.* >/dev/null'
foreread train --epochs 1 -o /tmp/model /tmp/trace
foreread load /tmp/model
rm /mnt/*write.*
suites "$@" >/tmp/with

cat /tmp/with
echo "$(counter files_fetched) files were fetched, and $(counter streams) streams deepened"
diff /tmp/without /tmp/with
(($(counter files_fetched)))
echo "the results are the same with foreread and without"
