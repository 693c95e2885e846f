# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For guest.sh: the service learns a program in podman's containers, whose store is on a slow disk.

STORE=/mnt/store
IMPORTS='import jinja2, asyncio, email.message, logging.handlers, unittest'

# Python, from the workloads' tree, and the timer.
make_image() {
	mount_workloads
	install /usr/local/bin/timed "$ROOT/tmp"
	# shellcheck disable=SC2016 # for the inner shell
	chroot "$ROOT" sh -ec 'cd /usr/lib/python3/dist-packages
		ldd /tmp/timed /usr/bin/python3 /usr/lib/python3*/lib-dynload/*.so |
		grep -o "/[^ ]* (" | tr -d " (" | sort -u |
		tar -ch --hard-dereference --exclude=config-* --exclude=test -T - /tmp/timed \
			/usr/bin/python3 /usr/lib/python3.* $PWD/jinja2 $PWD/markupsafe' \
		>/tmp/image.tar 2>/dev/null
	storage_unmount
}

# podman_as USER ARGUMENT...
podman_as() {
	(cd / && setpriv --reuid "$1" --regid "$1" --init-groups env HOME="$STORE/$1" \
		XDG_RUNTIME_DIR="/run/trial-$1" podman --root "$STORE/$1/root" --storage-driver overlay \
		--runtime crun --cgroup-manager cgroupfs --events-backend none "${@:2}")
}

# contained USER: prints the program's milliseconds, without podman's own.
contained() {
	local microseconds
	microseconds=$(podman_as "$1" run --rm --network none --pull never trial \
		/tmp/timed /usr/bin/python3 -c "$IMPORTS")
	echo $((${microseconds% *} / 1000))
	sleep 5
}

# A rootless podman keeps its mounts in a namespace of its own, so a remount would not do.
cold_store() {
	drop_caches
	podman_as "$1" version >/dev/null
	sleep 5
}

try_container() {
	local cold warm
	install -d -m700 -o "$1" -g "$1" "$STORE/$1" "/run/trial-$1"
	podman_as "$1" import -q /tmp/image.tar trial >/dev/null
	rmmod foreread
	cold_store "$1"
	cold=$(contained "$1") warm=$(contained "$1")
	systemctl restart foreread-load

	# Nothing that was learned before, of the same names, is to count.
	foreread forget /usr/lib >/dev/null
	systemctl start foreread-learn
	sleep 5
	contained "$1" >/dev/null
	sleep 240
	systemctl stop foreread-learn
	cold_store "$1"
	judge "$1's container" "$cold" "$(contained "$1")" "$warm"
}

containers() {
	local disk
	systemctl stop foreread-learn
	make_image
	disk=$(slow_disk store 512 1000)
	mkfs.ext4 -q "$disk"
	mount --mkdir "$disk" $STORE
	useradd runner
	try_container root
	try_container runner
}
