#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The guest's init: run /out/command, judge the kernel's log, power off.
TOOLS=/foreread/build/guest/bin
[[ $HOSTTYPE != aarch64 ]] || TOOLS+=-arm64
export PATH=/usr/local/bin:$TOOLS:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8

mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug
mount -t cgroup2 cgroup /sys/fs/cgroup
mount -t tmpfs tmp /tmp
mount -t tmpfs run /run
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
echo +memory +io >/sys/fs/cgroup/cgroup.subtree_control
ip link set lo up
# At new addresses QEMU translates every program anew, which takes five times as long.
echo 0 >/proc/sys/kernel/randomize_va_space
# The checkout may be closed to the other users that tests run as.
cp "$TOOLS"/* /usr/local/bin
# A root for another CPU was only unpacked.
[[ -e /etc/ld.so.cache ]] || ldconfig
stty -F /dev/ttyS1 -onlcr
CPUS=$(nproc --all)

leaks() {
	local kmemleak=/sys/kernel/debug/kmemleak
	[[ -e $kmemleak ]] || return 0
	# An object is reported once it is five seconds old and was seen twice.
	echo scan >$kmemleak
	sleep 6
	echo scan >$kmemleak
	cat $kmemleak
}

complaints() {
	local signs='WARNING:|BUG:|UBSAN:|Oops|INFO: (task|rcu|possible|trying)|Busy inodes|not ok [0-9]'
	# A long run overwrites the start of the kernel's buffer.
	dmesg | grep -A 40 -E "$signs" || grep -a -A 40 -E "$signs" /out/console.log
	leaks
}

verdict=passed
# The guest boots on one CPU.  While devices are being probed, QEMU can lose another's
# end-of-interrupt, and that CPU then takes no more.
((CPUS == 1)) || chcpu -e "1-$((CPUS - 1))" >/dev/null || verdict="a CPU would not start"
cd /foreread || verdict="no checkout"
# Through a pipe, because a serial port would make every program think of a terminal.
bash /out/command </dev/null > >(cat >/dev/ttyS1) 2>&1 || verdict="the command failed"
if [[ -d /sys/module/foreread ]]; then
	rmmod foreread || verdict="the module would not unload"
fi
if complaints | grep '' >/tmp/complaints; then
	cat /tmp/complaints >/dev/ttyS1
	verdict="the kernel complained: $(head -n 1 /tmp/complaints)"
fi
echo "$verdict" >/out/verdict
stty -F /dev/ttyS1 drain
busybox poweroff -fn
