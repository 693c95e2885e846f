#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The file systems of the differential test, inside a guest.
#
#   storage.sh KIND make          a new tree, with the second client's view of it at /remote
#   storage.sh KIND mount ROUND   the first client's view at /mnt, cold
#   storage.sh KIND destroy
#
# KIND is ext4, xfs, btrfs, f2fs, erofs, squashfs, overlay, nfs3, nfs4 or gluster.  A local
# disk has no second client, so there /remote is /mnt.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. "${0%/*}/../vm/guest.sh"

DISK=/run/differential-disk
# Microseconds, for the local disk and for the network.
LATENCY=2000

make_tree() {
	ln -sfn "$1" /remote
	chmod 777 "$1"
	sequence tree | perform | awk '!/=> done$/ { print; failed = 1 } END { exit failed }' >&2
}

# make_disk MICROSECONDS MIB_PER_SECOND FOLDER [FILESYSTEM]
make_disk() {
	ln -sf "$(slow_disk differential 512 "$1" "$2")" $DISK
	case ${4:-ext4} in
	ext4) mkfs.ext4 -qF -b 4096 -N 8192 -E lazy_itable_init=0,lazy_journal_init=1 $DISK ;;
	*) "mkfs.$4" -qf $DISK >/dev/null ;;
	esac
	mkdir -p "$3"
	mount $DISK "$3"
}

disk_make() {
	make_disk $LATENCY 50 /mnt "$KIND"
	make_tree /mnt
	umount /mnt
}

disk_mount() { mount -t "$KIND" $DISK /mnt; }
disk_destroy() { remove_disk differential; }

image_make() {
	mkdir /tmp/draft
	make_tree /tmp/draft
	ln -sfn /mnt /remote
	ln -sf "$(slow_disk differential 512 $LATENCY 50)" $DISK
	write_image "$KIND" /tmp/draft $DISK
	rm -r /tmp/draft
}

image_mount() { mount -t "$KIND" -o ro $DISK /mnt; }
image_destroy() { disk_destroy; }

overlay_make() {
	make_disk $LATENCY 50 /layers
	mkdir /layers/lower
	make_tree /layers/lower
	ln -sfn /mnt /remote
	umount /layers
}

# Every few rounds the upper layer starts afresh, or it would come to hide the lower.
overlay_mount() {
	mount -t ext4 $DISK /layers
	if (($1 % 4 == 0)); then
		rm -rf /layers/{upper,work}
		mkdir -m 777 /layers/{upper,work}
	fi
	mount -t overlay -o lowerdir=/layers/lower,upperdir=/layers/upper,workdir=/layers/work \
		overlay /mnt
}

overlay_destroy() { disk_destroy; }

# The second client is the server itself.  Another mount would share the first one's
# NFSv4 client, and with it the delegations.
nfs_make() {
	make_disk 50 1000 /srv
	make_tree /srv
	network $LATENCY
	# At the loopback's own speed, a long file would arrive as soon as a short one.
	tc qdisc change dev lo root netem delay $((LATENCY / 2))us rate 200mbit limit 100000
	serve_nfs /srv
}

nfs_destroy() {
	exportfs -u "$SERVER:/srv"
	exportfs -f
	umount /srv
	remove_disk differential
}

nfs3_make() { nfs_make; }
nfs3_mount() { mount -t nfs -o vers=3,nolock $SERVER:/srv /mnt; }
nfs3_destroy() { nfs_destroy; }

nfs4_make() { nfs_make; }
nfs4_mount() { mount -t nfs -o vers=4.2 $SERVER:/srv /mnt; }
nfs4_destroy() { nfs_destroy; }

gluster_client() { glusterfs --volfile-server=$SERVER --volfile-id=differential "$1"; }

gluster_make() {
	make_disk 50 1000 /srv
	network 0
	serve_gluster differential /srv/brick
	mkdir -p /second
	gluster_client /second
	make_tree /second
	network $LATENCY
}

gluster_mount() { gluster_client /mnt; }

gluster_destroy() {
	umount /second
	gluster --mode=script volume stop differential >/dev/null
	gluster --mode=script volume delete differential >/dev/null
	while pidof -q glusterfsd; do sleep 0.1; done
	umount /srv
	remove_disk differential
}

KIND=$1
case $KIND in
ext4 | xfs | btrfs | f2fs) "disk_$2" "${@:3}" ;;
erofs | squashfs) "image_$2" "${@:3}" ;;
*) "$1_$2" "${@:3}" ;;
esac
