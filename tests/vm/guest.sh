# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Helpers for scripts that run inside the guest.

SYSFS=/sys/kernel/foreread
STATS=/sys/kernel/debug/foreread/stats
PARAMETERS=/sys/module/foreread/parameters
export SYSFS STATS PARAMETERS

# counter NAME...: the sum of those counters.
counter() {
	awk -v names=" $* " 'index(names, " " $1 " ") { sum += $2; found++ }
		END { if (found != split(names, _)) exit 1; printf "%.0f\n", sum }' $STATS
}

# The members of a JSON object: the counters that are not zero, if the module is loaded.
counters_json() {
	[[ ! -e $STATS ]] || awk '$2 { printf "\"%s\":%s\n", $1, $2 }' $STATS | paste -sd,
}

# Wait until the module has no work left.
settle() {
	while [[ -e $STATS ]] && (($(counter queued))); do sleep 0.02; done
}

drop_caches() {
	sync
	echo 3 >/proc/sys/vm/drop_caches
}

# slow_disk NAME MEGABYTES MICROSECONDS [MIB_PER_SECOND]: prints the device.
#
# The disk lives in the guest's memory and in the guest's clock, so that it
# is as slow in virtual time as in real time.
#
# With several CPUs it has no limit on bandwidth: two of them can start null_blk's
# timer for that at once, and the kernel then warns in hrtimer_forward().
slow_disk() {
	local disk=/sys/kernel/config/nullb/$1 mbps=${4:-250} setting
	(($(nproc --all) == 1)) || mbps=0
	[[ -d /sys/module/null_blk ]] || modprobe null_blk nr_devices=0
	mountpoint -q /sys/kernel/config || mount -t configfs config /sys/kernel/config
	mkdir "$disk"
	for setting in size="$2" completion_nsec=$(($3 * 1000)) mbps="$mbps" \
		memory_backed=1 blocksize=4096 irqmode=2 hw_queue_depth=64 power=1; do
		echo "${setting#*=}" >"$disk/${setting%=*}"
	done
	if [[ -b /dev/$1 ]]; then echo "/dev/$1"; else echo "/dev/nullb$(<"$disk/index")"; fi
}

microseconds() {
	case $1 in
	*ms) echo $((${1%ms} * 1000)) ;;
	*) echo "${1%us}" ;;
	esac
}

# shape_disk NAME DELAY|slow|serial|capped: the disk keeps its data.
shape_disk() {
	local disk=/sys/kernel/config/nullb/$1 shape
	# Microseconds, MiB/s and requests at once.
	case $2 in
	slow) shape=(1000 20 64) ;;
	serial) shape=(3300 250 1) ;;
	capped) shape=(1000 125 3) ;;
	# A disk that has had a limit stands still if it is given none.
	0us) shape=(0 10000 64) ;;
	*) shape=("$(microseconds "$2")" 250 64) ;;
	esac
	echo 0 >"$disk/power"
	echo $((shape[0] * 1000)) >"$disk/completion_nsec"
	echo "${shape[1]}" >"$disk/mbps"
	echo "${shape[2]}" >"$disk/hw_queue_depth"
	echo 1 >"$disk/power"
}

remove_disk() {
	echo 0 >"/sys/kernel/config/nullb/$1/power"
	rmdir "/sys/kernel/config/nullb/$1"
}

# write_image erofs|squashfs FOLDER DISK: compressed, as such images are.
write_image() {
	case $1 in
	erofs) mkfs.erofs -zlz4 --quiet /tmp/packed "$2" ;;
	squashfs) mksquashfs "$2" /tmp/packed -comp lz4 -quiet -no-progress ;;
	esac
	dd if=/tmp/packed of="$3" bs=1M conv=fsync status=none
	rm /tmp/packed
}

# bytes_read DEVICE
bytes_read() {
	awk '{ printf "%.0f\n", $3 * 512 }' "/sys/block/${1##*/}/stat"
}

# inject KIND PERCENT [N]: on the debug kernel, make that share of calls fail, in
# tasks whose /proc/PID/make-it-fail is set; with N, in all tasks.
inject() {
	local knobs=/sys/kernel/debug/$1
	[[ ! -e $knobs/ignore-gfp-wait ]] || echo N >"$knobs/ignore-gfp-wait"
	echo "${3:-Y}" >"$knobs/task-filter"
	echo 0 >"$knobs/verbose"
	echo -1 >"$knobs/times"
	echo "$2" >"$knobs/probability"
}

# Servers and their clients meet on the loopback device, under this name.
SERVER=server

# network MICROSECONDS: the round trip to $SERVER.
network() {
	if ! grep -qw $SERVER /etc/hosts 2>/dev/null; then
		# GlusterFS refuses 127.0.0.0/8.  The guest has no way out, whatever the address.
		ip address add 192.0.2.1/32 dev lo
		printf '127.0.0.1 localhost\n192.0.2.1 %s\n' $SERVER >>/etc/hosts
		hostname $SERVER
	fi
	tc qdisc replace dev lo root netem delay $(($1 / 2))us limit 100000
}

# serve_nfs FOLDER: exports it as $SERVER:FOLDER.
serve_nfs() {
	if ! mountpoint -q /proc/fs/nfsd; then
		modprobe nfsd 2>/dev/null || true
		mount -t nfsd nfsd /proc/fs/nfsd
		mkdir -p /run/rpcbind
		rpcbind
		# It complains of a kernel without IPv6.
		rpc.mountd 2>/dev/null
		rpc.nfsd --grace-time 10 16
		# A server that has just started grants no delegations.  Newer kernels
		# refuse when there is no grace period to end.
		tee /proc/fs/{nfsd/v4,lockd/nlm}_end_grace <<<Y &>/dev/null || true
	fi
	exportfs -o "rw,async,no_root_squash,no_subtree_check,fsid=$((RANDOM + 1))" "$SERVER:$1"
}

# serve_gluster VOLUME BRICK...: a distributed volume, as $SERVER:VOLUME.
serve_gluster() {
	local volume=$1
	shift
	modprobe fuse 2>/dev/null || true
	# With geo-replication there, glusterd starts Python dozens of times to set that up.
	rm -f /usr/lib/*/glusterfs/gsyncd
	pidof -q glusterd || glusterd
	gluster --mode=script volume create "$volume" "${@/#/$SERVER:}" force >/dev/null
	gluster --mode=script volume start "$volume" >/dev/null
}
