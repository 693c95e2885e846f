# SPDX-License-Identifier: GPL-2.0
# Once for all scenarios: the slow disk, what is on it, and the model of that.

setup_suite() {
	# shellcheck source=tests/scenarios/lib.bash
	. "${BASH_SOURCE[0]%/*}/lib.bash"
	# Loading a locale costs each program a dozen opens.
	export LC_ALL=C
	make_disks

	# Or guesses about the guest's own programs would be counted too.
	blockdev --setra 0 /dev/vda

	mkdir -p /tmp/suite/disk/tree/sub
	cp "$MODULE" /tmp/suite
	files make $((PAGES * 4)) "${FILES[@]/#\/mnt//tmp/suite/disk}"
	ln -s sub /tmp/suite/disk/tree/link

	fresh_disk
	insmod /tmp/suite/foreread.ko
	learn files read "${RUN[@]}"
	mv /tmp/model "$MODEL"
	rmmod foreread
	umount /mnt
}

# The disk stays: on removing one that has had an io.max, 6.12 leaks its throttle data.
teardown_suite() {
	rm -r /tmp/suite
}
