#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put the guest's root for arm64 in the cache, print its folder.  It is the compiler's root too.
#
# The packages are only unpacked: their scripts could not run without a handler
# for foreign programs in this machine's kernel.  What is needed of those is done here.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

ESSENTIAL=(base-files base-passwd bash coreutils dash diffutils findutils grep gzip hostname
	libc-bin mawk ncurses-bin netbase perl-base sed sysvinit-utils tar)
TO_BUILD=(libc6-dev libgcc-12-dev libglib2.0-dev libjson-c-dev libopenblas-serial-dev
	libxxhash-dev libzstd-dev)

configure() {
	local lib=usr/lib/aarch64-linux-gnu link
	cd "$1"
	cp usr/share/base-passwd/passwd.master etc/passwd
	cp usr/share/base-passwd/group.master etc/group
	echo _rpc:x:100:65534::/run/rpcbind:/usr/sbin/nologin >>etc/passwd
	cp usr/share/libc-bin/nsswitch.conf etc
	mkdir -p mnt media srv opt usr/local/bin var/lib/nfs
	touch etc/{exports,fstab} var/lib/nfs/{etab,rmtab}
	echo /bin/sh >etc/shells
	ln -s mawk usr/bin/awk
	ln -sr $lib/openblas-serial/libopenblas.so.0 $lib
	# The linker would follow these out of the root.
	for link in "$lib"/*.so; do
		[[ $(readlink "$link") != /* ]] || ln -sfr ".$(readlink "$link")" "$link"
	done
}

extract() {
	# shellcheck disable=SC2016 # mmdebstrap's shell expands it
	bookworm_root "$2/root" --variant=extract --architectures=arm64 --skip=check/qemu \
		--include="$1" \
		--setup-hook='for dir in bin sbin lib; do mkdir -p "$1/usr/$dir"; ln -s usr/$dir "$1"; done'
	as_root bash -ec "$(declare -f configure); configure \"\$0\"" "$2/root"
}

packages=$(words "$TOP/tests/vm/system.packages" | sed 's/^busybox$/&-static/')
packages+=" ${ESSENTIAL[*]} ${TO_BUILD[*]}"
cached root-arm64 "$packages $(declare -f configure)" extract "${packages//[$'\n' ]/,}"
