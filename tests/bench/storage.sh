# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# In the guest: put the workloads' tree (/dev/vdb) on slow storage at $ROOT.
#
# A storage is KIND-DELAY, such as ext4-1ms or nfs4-100us.  The delay is a
# disk's latency, at 250 MiB/s, or a network's round trip.  A disk
# may also be slow, serial or capped; see shape_disk.

ROOT=/mnt/root

# keep_clock_steady PROGRAM...: the guest's own disk is not in virtual time, so none may be read from it.
keep_clock_steady() {
	local program
	for program; do
		program=$(command -v "$program")
		ldd "$program" | grep -o '/[^ ]*' | xargs vmtouch -qtf "$program"
	done
	# Or every ten seconds khugepaged adds up to 20 ms to whichever run it meets.
	echo 86400000 >/sys/kernel/mm/transparent_hugepage/khugepaged/scan_sleep_millisecs
}

# copy_disk IMAGE: prints a disk with no delay that holds the same.
copy_disk() {
	local disk
	disk=$(slow_disk slow $(($(blockdev --getsize64 "$1") >> 20)) 0 0)
	dd if="$1" of="$disk" bs=4M iflag=direct oflag=direct status=none
	echo "$disk"
}

mount_tree() {
	mkdir -p /mnt/tree
	mount "$1" /mnt/tree
}

fill_disk() {
	case $KIND in
	ext4 | overlay) DISK=$(copy_disk /dev/vdb) ;;
	squashfs) DISK=$(copy_disk /dev/vdc) ;;
	*)
		DISK=$(slow_disk slow 2048 0 0)
		"mkfs.$KIND" -q "$DISK" >/dev/null
		mount_tree /dev/vdb
		mount "$DISK" $ROOT
		cp -a /mnt/tree/. $ROOT
		umount $ROOT
		;;
	esac
	shape_disk slow "$1"
}

# Filling GlusterFS in a guest is slow.  It gets what the packs in $PARTS name,
# the links on the way there, and the whole of each project among them.
needed_names() {
	sed 's|^[^/]*||' "${PARTS[@]}" | grep -vE '^/(proc|dev|tmp)/' | sort -u >/mnt/tree/tmp/names
	chroot /mnt/tree sh <<-'EOF' | sed 's|^|.|'
		{
			cat /tmp/names
			find /proc /dev /tmp /bin /lib /lib64 /etc/alternatives/cc /src/.stamp -prune
			find /usr/share/gdb -prune
			find /usr/lib/gcc /usr/lib64 -name include -prune -o -size -1200k -print
			grep -o '^/src/[^/]*' /tmp/names | uniq | xargs -I{} find {}
		} | perl -MCwd=abs_path -MFile::Basename -nle '
			while (lstat) {
				$_ = abs_path(dirname($_)) . "/" . basename($_);
				s|^//|/|;
				for (my $up = $_; $up ne "/"; $up = dirname($up)) { print $up }
				last unless -l;
				my $target = readlink;
				$_ = $target =~ m|^/| ? $target : dirname($_) . "/$target";
			}' | grep -vE '/\.\.?$' | sort -u
	EOF
}

# The server's disk has no delay: what is measured is the way to the client.
start_server() {
	local bricks
	network 0
	case $KIND in
	nfs* | nocto)
		mount_tree "$(copy_disk /dev/vdb)"
		serve_nfs /mnt/tree
		;;
	gluster)
		mount_tree /dev/vdb
		mkdir -p /tmp/bricks
		bricks=$(slow_disk bricks 2048 0 0)
		mkfs.ext4 -q "$bricks"
		mount "$bricks" /tmp/bricks
		serve_gluster tree /tmp/bricks/{1,2,3}
		mount -t glusterfs "$SERVER:tree" $ROOT
		needed_names | tar -C /mnt/tree -c --no-recursion -T - | tar -C $ROOT -x --no-same-owner
		umount $ROOT
		;;
	esac
	network "$1"
}

# storage_create STORAGE
storage_create() {
	KIND=${1%-*} DISK=''
	mkdir -p $ROOT
	case $KIND in
	nfs3 | nfs4 | nocto | gluster) start_server "$(microseconds "${1#*-}")" ;;
	*) fill_disk "${1#*-}" ;;
	esac
}

mount_overlay() {
	mkdir -p /mnt/lower /mnt/upper
	mount -o ro "$DISK" /mnt/lower
	mount -t tmpfs upper /mnt/upper
	mkdir /mnt/upper/{files,work}
	mount -t overlay -o lowerdir=/mnt/lower,upperdir=/mnt/upper/files,workdir=/mnt/upper/work \
		overlay $ROOT
}

storage_mount() {
	case $KIND in
	overlay | squashfs) mount_overlay ;;
	nfs3) mount -t nfs -o vers=3,nolock "$SERVER:/mnt/tree" $ROOT ;;
	nfs4) mount -t nfs -o vers=4.2 "$SERVER:/mnt/tree" $ROOT ;;
	nocto) mount -t nfs -o vers=4.2,nocto "$SERVER:/mnt/tree" $ROOT ;;
	gluster) mount -t glusterfs "$SERVER:tree" $ROOT ;;
	*) mount "$DISK" $ROOT ;;
	esac
	mount -t proc proc $ROOT/proc
	mount -t tmpfs tmp $ROOT/tmp
	mount --bind /dev $ROOT/dev
}

storage_unmount() {
	umount -R $ROOT
	! mountpoint -q /mnt/lower || umount /mnt/upper /mnt/lower
}

# Prints the bytes and the requests that the storage has served so far.
storage_traffic() {
	if [[ $DISK ]]; then
		awk '{ printf "%.0f %d\n", $3 * 512, $1 }' "/sys/block/${DISK##*/}/stat"
	elif [[ $KIND == gluster ]]; then
		cat /sys/class/net/lo/statistics/rx_{bytes,packets} | xargs
	else
		awk '/^io/ { bytes = $2 } /^rpc/ { calls = $2 } END { print bytes, calls }' \
			/proc/net/rpc/nfsd
	fi
}
