#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Apart from speed, no program can tell that its files were fetched.
# shellcheck disable=SC2016 # the inner shells expand these

bats_require_minimum_version 1.5.0
load lib

# bats file_tags=disk

# Puts an overlay on $TREE, with the files in its lower layer.
overlay() {
	mkdir -p "$LAYERS"/{lower,upper/sub,work}
	mount --bind "$TREE" "$LAYERS/lower"
	mount -t overlay -o "lowerdir=$LAYERS/lower,upperdir=$LAYERS/upper,workdir=$LAYERS/work" overlay "$TREE"
}

# bats test_tags=opens
@test "no file, directory or link gets a new access time" {
	names=("$TREE"/{01,sub,sub/a,sub/b,link} "$TREE")
	touch -h -a -d @1000 "${names[@]}"
	cold strictatime
	trigger
	counts files_fetched -eq "$REST"
	counts dirs_listed -eq 1
	is "$(stat -c %X "${names[@]}" | sort -u)" = 1000
}

# bats test_tags=opens,image
@test "inotify and fanotify hear nothing, also through an overlay" {
	is "$(bystander watch "$TREE/sub" bash -c trigger)" = ""
	counts files_fetched -eq "$REST"
	cold
	overlay
	is "$(bystander watch "$TREE/sub" bash -c trigger)" = ""
	counts files_fetched -eq $((2 * REST))
	counts dirs_listed -eq 2
}

# bats test_tags=opens,image
@test "nor does a watcher of an overlay's layers" {
	for layer in lower upper; do
		cold
		overlay
		before=$(counter files_fetched)
		is "$(bystander watch "$LAYERS/$layer/sub" bash -c trigger)" = ""
		counts files_fetched -eq $((before + REST))
		umount "$TREE" "$LAYERS/lower"
	done
}

@test "no lease is broken, also below an overlay" {
	bystander lease "$TREE/01" bash -c trigger
	counts files_fetched -eq $((REST - 1))
	cold
	overlay
	bystander lease "$LAYERS/lower/01" bash -c trigger
	counts files_fetched -eq $((2 * (REST - 1)))
	counts refused_lease -eq 2
}

# bats test_tags=new-image
@test "a FIFO, a device, and files in proc and sys are never opened" {
	rm "$TREE"/0{1..4}
	mkfifo "$TREE/01"
	cp -a "$DISK" "$TREE/02"
	ln -s /proc/self/status "$TREE/03"
	ln -s /sys/kernel/uevent_seqnum "$TREE/04"
	cold
	mount --bind /proc/version "$TREE/05"
	# This open returns as soon as anyone opens the FIFO to read.
	(: >"$TREE/01") 3>&- &
	trigger
	kill $!
	wait $! || true
	counts files_fetched -eq $((REST - 5))
	counts refused_type -eq 2
	is "$(counter refused_{filesystem,denied})" -eq 3
}

# bats test_tags=new-image
@test "loops and dangling links are skipped, and valid links are followed" {
	mkdir /mnt/real
	mv "$TREE"/0{4..6} /mnt/real
	ln -sf 02 "$TREE/01"
	ln -sf 01 "$TREE/02" || ln -sfT 01 "$TREE/02"
	ln -sf nowhere "$TREE/03"
	ln -s /mnt/real/04 "$TREE/04"
	ln -s ../real/.//05 "$TREE/05"
	ln -s link/../../../../../mnt/real/06 "$TREE/06"
	cold
	trigger
	caches $((3 * PAGES)) /mnt/real/0{4..6}
	counts files_fetched -eq $((REST - 3))
}

# bats test_tags=new-image
@test "an idle automount point stays unmounted" {
	[[ $KERNEL == debug ]] || modprobe autofs4
	rm "$TREE/01"
	ln -s /mnt/auto/key/file "$TREE/01"
	mkdir /mnt/auto
	mkfifo /mnt/requests
	cold
	# The daemon is this pipe, and a process group that the trigger is not in.
	exec {pipe}<>/mnt/requests
	setsid -w mount -t autofs -o "fd=$pipe,minproto=5,maxproto=5,direct" auto "$TREE/sub"
	setsid -w mount -t autofs -o "fd=$pipe,minproto=5,maxproto=5,indirect" auto /mnt/auto
	trigger
	counts files_fetched -eq $((REST - 3))
	run ! read -r -t 0 -u "$pipe"
	# A real lookup does ask.
	run ! timeout -s KILL 2 stat "$TREE/sub/a"
	read -r -t 0 -u "$pipe"
	exec {pipe}>&-
}

@test "a FUSE file system that drops its pages at each open is left alone" {
	[[ $KERNEL == debug ]] || modprobe fuse
	rm "$TREE"/sub/?
	bindfs /tmp/suite/disk/tree/sub "$TREE/sub" 3>&-
	files read "$TREE/sub/a"
	is "$(bystander watch /tmp/suite/disk/tree/sub bash -c trigger)" = ""
	counts files_fetched -eq $((REST - 2))
	counts refused_filesystem -ge 2
}

@test "an overlay file whose data may be missing is passed over, with no warning and no open" {
	[[ $KERNEL != 6.1 ]] || skip "data-only layers came with Linux 6.5"
	mkdir /mnt/{data,meta}
	mv "$TREE/01" /mnt/data
	truncate -s 16K /mnt/meta/0{1,2}
	setfattr -n trusted.overlay.metacopy /mnt/meta/0{1,2}
	setfattr -n trusted.overlay.redirect -v /01 /mnt/meta/01
	setfattr -n trusted.overlay.redirect -v /gone /mnt/meta/02
	rm "$TREE/02"
	cold
	# With pages of its own, it could pass for a file that has its data.
	cat /mnt/meta/02 >/dev/null
	eventually is_quiet
	before=$(counter files_fetched)
	mount -t overlay -o "metacopy=on,lowerdir=/mnt/meta:$TREE::/mnt/data" overlay "$TREE"
	bystander lease /mnt/data/01 bash -c trigger
	counts files_fetched -eq $((before + REST - 2))
	run ! grep "real dentry not found" <(dmesg)
}

@test "one whose metadata alone was copied up is fetched" {
	mkdir /mnt/{lower,upper,work}
	mv "$TREE"/* /mnt/lower
	options=metacopy=on,lowerdir=/mnt/lower,upperdir=/mnt/upper,workdir=/mnt/work
	mount -t overlay -o $options overlay "$TREE"
	chmod 600 "$TREE/01"
	umount "$TREE"
	cold
	mount -t overlay -o $options overlay "$TREE"
	bystander lease /mnt/lower/01 bash -c trigger
	counts files_fetched -eq $((REST - 1))
	umount "$TREE"
	cold
	cat "$MODEL" >"$SYSFS/model"
	mount -t overlay -o $options overlay "$TREE"
	trigger
	caches "$PAGES" /mnt/lower/01
}

@test "200 rounds of mount, run and unmount never find the mount busy" {
	# Nearly all that is fetched here is wasted.
	echo N >"$PARAMETERS/adapt"
	umount /mnt
	rounds 200 "$FILESYSTEM" "$DISK" /mnt "" "$TREE/00"
	mount "$DISK" /mnt
	counts files_fetched -gt 500

	mkdir /mnt/{lower,empty}
	mv "$TREE"/* /mnt/lower
	fetched=$(counter files_fetched)
	rounds 30 overlay overlay "$TREE" lowerdir=/mnt/lower:/mnt/empty "$TREE/00" /mnt/lower/??
	counts files_fetched -gt "$fetched"
}

# bats test_tags=new-image
@test "an unmount in the middle of a fetch waits for it" {
	slow_fetch
	umount /mnt
	mount "$DISK" /mnt
	counts umounts_delayed -gt 0
}

# bats test_tags=image
@test "a mount that really is busy still says so" {
	exec {held}<"$TREE/00"
	run ! umount /mnt
	exec {held}<&-
	[[ $output == *busy* ]]
}
