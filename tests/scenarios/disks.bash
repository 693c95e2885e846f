# SPDX-License-Identifier: GPL-2.0
# The file system at /mnt: ext4, or else $FILESYSTEM.
#
# EROFS and squashfs cannot be written, so they take only the scenarios with one of two tags.
# One tagged "image" changes nothing.  One tagged "new-image" needs DRAFTED=yes: it starts on
# a draft, on another disk, and its "cold" mounts an image of that.
# shellcheck disable=SC2034,SC2153 # the tests use $LAYERS, and the suite sets $DISK

export FILESYSTEM=${FILESYSTEM:-ext4}

is_image() { [[ $FILESYSTEM == @(erofs|squashfs) ]]; }

# Where an overlay can have its upper layer.
LAYERS=/mnt
! is_image || LAYERS=/tmp/layers

# Once.  XFS takes no disk of less than 300 MB.
make_disks() {
	export DISK DRAFT
	DISK=$(slow_disk scenarios "$([[ $FILESYSTEM == ext4 ]] && echo 64 || echo 320)" 1000)
	[[ ! $DRAFTED ]] || DRAFT=$(slow_disk draft 64 50)
}

# mount_disk [OPTIONS]
mount_disk() {
	local options=${1:-defaults}
	[[ $FILESYSTEM != ext4 ]] || options+=,noinit_itable
	! is_image || options+=,ro
	mount -t "$FILESYSTEM" -o "$options" "$DISK" /mnt
}

small_ext4() { mkfs.ext4 -qF -b 4096 -N 8192 -O ^has_journal -d /tmp/suite/disk "$1"; }

fresh_disk() {
	if [[ $FILESYSTEM == ext4 ]]; then
		small_ext4 "$DISK"
	elif ! is_image; then
		"mkfs.$FILESYSTEM" -qf "$DISK" >/dev/null
		mount_disk
		cp -a /tmp/suite/disk/. /mnt
		umount /mnt
	elif [[ $DRAFT ]]; then
		small_ext4 "$DRAFT"
		mount "$DRAFT" /mnt
		return
	else
		write_image "$FILESYSTEM" /tmp/suite/disk "$DISK"
	fi
	mount_disk
}

# cold [OPTIONS]: empties the disk's caches alone.  The guest's programs would be slow to come back.
cold() {
	if [[ $DRAFT && $(findmnt -no SOURCE /mnt) == "$DRAFT" ]]; then
		# Or reading the draft would be fetched for, and counted.
		[[ ! -d $SYSFS ]] || echo 0 >"$SYSFS/enabled"
		write_image "$FILESYSTEM" /mnt "$DISK"
		[[ ! -d $SYSFS ]] || echo 1 >"$SYSFS/enabled"
	fi
	umount /mnt
	mount_disk "$@"
}

export -f cold mount_disk is_image
