# SPDX-License-Identifier: GPL-2.0
# Calls return what they would without foreread.  Each job runs with the module and without.
# shellcheck disable=SC2016,SC2153 # the inner shells expand these, and the suite sets $DISK

bats_require_minimum_version 1.5.0
load lib

# tell COMMAND...: what it prints, and its status.
tell() {
	"$@" && echo "$1: ok" || echo "$1: $?"
}

# changed_elsewhere OPTIONS [FOLDER]: another host changes files that the job has not used yet.
changed_elsewhere() {
	local there=${2:-/tmp/export}
	mv "$TREE/09" /mnt/later
	nfs_tree "$1"
	[[ ! $2 ]] || mount --mkdir -t nfs -o "$1" "$SERVER:/tmp/export" "$there"
	trigger
	echo new >"$there/new"
	mv -b "$there/new" "$there/01"
	echo overwritten >"$there/02"
	mv "$there/03" "$there/03.done"
	echo more >>"$there/04"
	rm "$there/05"
	chmod 600 "$there/06"
	echo result >"$there/missing"
	mv /mnt/later "$there/09"
	mv "$there/sub" "$there/old"
	mkdir "$there/sub"
	echo other >"$there/sub/a"
	cd "$TREE" || return
	tell cat 01 02 03 missing sub/a
	tell stat -c %s 04 05 09 sub/b
	tell as_user 1000 test -r 06
	cd /
	[[ ! $2 ]] || umount "$there"
}

# bats test_tags=opens
@test "the first use of a name on NFSv3 shows what another host has done" {
	as_without_module changed_elsewhere vers=3,nolock
}

# bats test_tags=kasan
@test "and on NFSv4.2, where delegations are recalled" {
	as_without_module changed_elsewhere vers=4.2
}

# Something local is fetched, to show that the module is at work.
fetch_locally() {
	mkdir /mnt/local
	files make 16 /mnt/local/{a..h}.py
	files evict /mnt/local/*
	files read /mnt/local/{a,b}.py
	eventually is_quiet
}

through_twin() {
	fetch_locally
	changed_elsewhere vers=4.2,nosharecache /mnt/twin
}

@test "and where this client mounts the tree twice, so that they are not" {
	as_without_module through_twin
}

through_overlay() {
	fetch_locally
	nfs_tree vers=3,nolock
	mkdir /mnt/empty
	mount -t overlay -o "lowerdir=$TREE:/mnt/empty" overlay "$TREE"
	trigger
	echo more >>/tmp/export/04
	echo result >/tmp/export/missing
	tell stat -c %s "$TREE"/{04,missing}
	umount "$TREE"
}

@test "and through an overlay" {
	as_without_module through_overlay
}

# The network is so slow that the large file's fetch is under way.
deleted_on_nfs() {
	files make 8192 "$TREE/sub/large"
	learn files read "$TREE"/{00,sub/large} >/dev/null
	nfs_tree "$1"
	[[ ! -d $SYSFS ]] || foreread load /tmp/model
	network 80000
	before=$([[ ! -d $SYSFS ]] || counter files_fetched)
	files read "$TREE/00"
	[[ ! $before ]] || eventually counts files_fetched -gt "$before"
	tell rm "$TREE/sub/large"
	ls -A /tmp/export/sub
	tell rm -r "$TREE/sub"
}

@test "a folder on NFS can be removed while its files are being fetched" {
	for options in vers=3,nolock vers=4.2 vers=4.2,nocto; do
		as_without_module deleted_on_nfs $options
		teardown
		setup
	done
}

# The user reaches the folder through a group that a worker's process does not have.
refused_by_gluster() {
	fetch_locally
	glusterfs --volfile-server="$SERVER" --volfile-id=answers "$TREE"
	mkdir -p "$TREE"/project/a/{work,scratch}
	files make 16 "$TREE"/project/a/work/{10..19}.txt
	chown -R 0:2000 "$TREE/project"
	chmod -R o=,g+rwX "$TREE/project"
	files evict "$TREE"/project/a/work/*
	mount -t tmpfs scratch "$TREE/project/a/scratch"
	echo precious >"$TREE/project/a/scratch/file"
	(cd "$TREE/project/a/work" && setpriv --reuid 1000 --regid 1000 --groups 2000 \
		sh -c 'sleep 2; files read 10.txt; sleep 0.5; /bin/pwd -P')
	tell cat "$TREE/project/a/scratch/file"
	umount "$TREE/project/a/scratch"
	rm -r "$TREE/project"
	umount "$TREE"
}

@test "a GlusterFS daemon that would refuse a worker detaches no mount" {
	network 0
	disk=$(slow_disk brick 64 50)
	mkfs.ext4 -qF "$disk"
	mount --mkdir "$disk" /tmp/brick
	serve_gluster answers /tmp/brick/top 3>&-
	echo "# the volume is up" >&3
	as_without_module refused_by_gluster
	gluster --mode=script volume stop answers
	kill "$(pidof glusterd)"
}

@test "a user's FUSE daemon hears no name from the model, under an overlay or GlusterFS's label" {
	[[ $KERNEL == debug ]] || modprobe fuse
	mkdir -p /mnt/{source/sub,fuse,empty}
	for subtype in fuse.bindfs glusterfs; do
		cold
		cat "$MODEL" >"$SYSFS/model"
		strace -fo /tmp/heard -e trace=%file bindfs -f -o subtype=$subtype /mnt/source/sub \
			/mnt/fuse 3>&- &
		eventually mountpoint -q /mnt/fuse
		before=$(counter files_fetched)
		if [[ $subtype == glusterfs ]]; then
			mount --bind /mnt/fuse "$TREE/sub"
		else
			mount -t overlay -o lowerdir=/mnt/fuse:/mnt/empty overlay "$TREE/sub"
		fi
		trigger
		test ! -e "$TREE/sub/asked"
		umount "$TREE/sub" /mnt/fuse
		wait $!
		counts files_fetched -eq $((before + REST - 2))
		grep -q 'asked"' /tmp/heard
		run ! grep -E '[/"][ab]"' /tmp/heard
	done
}

lease_during_fetch() {
	slow_fetch
	tell bystander lease /mnt/large true
}

# bats test_tags=disk,new-image
@test "a write lease can be taken on a file that is being fetched" {
	as_without_module lease_during_fetch
}

delete_during_fetch() {
	slow_fetch
	"$@"
	stat -f -c %f /mnt
	tell mount -o remount,ro /mnt
}

# bats test_tags=kasan,disk
@test "a file deleted or replaced during its fetch is gone at once, and the disk can be made read-only" {
	as_without_module delete_during_fetch rm /mnt/large
	teardown
	setup
	as_without_module delete_during_fetch mv "$TREE/00" /mnt/large
}

detach_during_fetch() {
	slow_fetch
	umount -l /mnt
	tell perl -MFcntl -e 'sysopen my $disk, $ARGV[0], O_RDONLY | O_EXCL or die "$!\n"' "$DISK"
	mount "$DISK" /mnt
}

# bats test_tags=disk,new-image
@test "a disk that was unmounted lazily during a fetch is free at once" {
	as_without_module detach_during_fetch
}

# in_python: runs its input, which can call write_at_once(FD, OFFSET).
#
# XFS and newer kernels refuse such a write if the clock has ticked since the file's times
# were set.  So those are set just after a tick, by code that has been paged in already.
in_python() {
	cat <<-'EOF' >/tmp/writes.py
		import fcntl, mmap, os, sys, time
		COARSE = 5
		page = mmap.mmap(-1, 4096)
		def write_at_once(fd, offset):
		    # This one may wait, for the block map.
		    os.utime(fd)
		    os.pwritev(fd, [page], 8192, os.RWF_DSYNC)
		    before = time.clock_gettime_ns(COARSE)
		    while time.clock_gettime_ns(COARSE) == before: pass
		    os.utime(fd)
		    print(os.pwritev(fd, [page], offset, os.RWF_NOWAIT))
	EOF
	cat >>/tmp/writes.py
	python3 -IS /tmp/writes.py "$TREE"
}

needs_overwrites() { [[ $FILESYSTEM != btrfs ]] || skip "btrfs refuses every such write, as it has to copy"; }

direct_writes() {
	cold lazytime
	trigger
	in_python <<-'EOF'
		for name, flags in ("01", os.O_DIRECT), ("02", 0):
		    fd = os.open(f"{sys.argv[1]}/{name}", os.O_RDWR | flags)
		    fcntl.fcntl(fd, fcntl.F_SETFL, os.O_DIRECT) if not flags else None
		    write_at_once(fd, 0)
	EOF
}

# bats test_tags=kasan,disk
@test "a direct write that must not wait meets no page of ours" {
	needs_overwrites
	as_without_module direct_writes
}

direct_write_ahead_of_stream() {
	files make 8192 /mnt/large
	cold lazytime
	in_python <<-'EOF'
		fd = os.open("/mnt/large", os.O_RDONLY)
		for _ in range(64): os.read(fd, 64 << 10)
		write_at_once(os.open("/mnt/large", os.O_RDWR | os.O_DIRECT), (4096 + 256) << 10)
	EOF
}

# bats test_tags=disk
@test "nor a page that a stream read further ahead" {
	needs_overwrites
	as_without_module direct_write_ahead_of_stream
}

@test "a forced unmount that has to wait aborts the mount's requests once" {
	tracing=/mnt/tracing
	files make 8192 "$TREE/large"
	learn files read "$TREE"/{00,large}
	nfs_tree vers=3,nolock
	foreread load /tmp/model
	mount --mkdir -t tracefs tracing $tracing
	echo 0 >$tracing/options/record-cmd
	echo p:aborts nfs_umount_begin >$tracing/kprobe_events
	echo 1 >$tracing/events/kprobes/enable
	network 100000
	: <"$TREE/00"
	eventually counts files_fetched -eq 1
	# Straight to the call: the helper and a lookup would first make trips of their own.
	umount -icf "$TREE"
	echo 0 >$tracing/events/kprobes/enable
	aborts=$(grep -c aborts: $tracing/trace)
	: >$tracing/kprobe_events
	counts umounts_delayed -gt 0
	is "$aborts" -eq 1
}

@test "AppArmor logs nothing against a program whose guesses it would deny" {
	[[ $KERNEL != debug ]] || skip "needs AppArmor"
	mountpoint -q /sys/kernel/security || mount -t securityfs security /sys/kernel/security
	apparmor_parser -rq <<-EOF
		profile confined { /{usr,etc,proc,sys,dev}/** mr, $TREE/00 r, }
	EOF
	cold
	aa-exec -p confined files read "$TREE/00"
	eventually is_quiet
	counts files_fetched -gt 0
	run ! grep DENIED <(dmesg)
	run ! aa-exec -p confined files read "$TREE/01"
	eventually grep "DENIED.*$TREE/01" /dev/kmsg -m1
}

@test "each kind of disk is read without an open, and gives the right bytes" {
	[[ $KERNEL != debug ]] || skip "needs the other file systems"
	disk=$(slow_disk kinds 320 1000)
	for kind in xfs btrfs f2fs erofs squashfs; do
		case $kind in
		erofs | squashfs) write_image $kind /tmp/suite/disk/tree "$disk" ;;
		*)
			"mkfs.$kind" -qf "$disk" >/dev/null
			mount "$disk" "$TREE"
			cp -a /tmp/suite/disk/tree/. "$TREE"
			umount "$TREE"
			;;
		esac
		mount -t $kind -o ro "$disk" "$TREE"
		cat "$MODEL" >"$SYSFS/model"
		before=$(counter files_fetched)
		trigger
		counts files_fetched -eq $((before + REST))
		files read "${RUN[@]}"
		umount "$TREE"
	done
	remove_disk kinds
}
