#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The guest's first process: mount the system and the shares, then hand over.
set -e
/bin/busybox --install -s /bin

for module in /modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done
mkdir -p /dev /system
mount -t devtmpfs dev /dev
mount -t ext4 /dev/vda /system
mount --move /dev /system/dev

share() {
	mkdir -p "/system$2"
	mount -t 9p -o "trans=virtio,msize=262144$3" "$1" "/system$2"
}
share checkout /foreread ,ro,cache=loose
share modules /usr/lib/modules ,ro,cache=loose
share out /out ''
exec switch_root /system /foreread/tests/vm/init.sh
