#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# qemu.sh [ARGUMENT...]: run Debian 13's qemu-system-x86_64, unpacked in the cache.
#
# Before 8.1, one emulated CPU can go on running code that another has rewritten.
# If that is the int3 with which the kernel arms a probe, the guest dies or hangs.
# Later versions do so rarely, where the code is very hot: tests must not patch the scheduler.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

extract() {
	debian_suites trixie |
		as_root mmdebstrap --variant=extract --include=qemu-system-x86 trixie "$1/root" -
}

usr=$(cached qemu "$(declare -f extract)" extract)/root/usr
lib=$usr/lib/x86_64-linux-gnu
QEMU_MODULE_DIR=$lib/qemu exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib" \
	"$usr/bin/qemu-system-x86_64" -L "$usr/share/qemu" -L "$usr/share/seabios" "$@"
