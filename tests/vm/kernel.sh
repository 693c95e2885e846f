#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernel.sh 6.1|6.12|debug|source: put a kernel in the cache, print its folder.
#
# A kernel's folder holds vmlinuz, build (for KDIR) and lib/modules.
# Packages are unpacked, never installed, so /boot stays as it is.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

CONFIG=$TOP/tests/vm/debug.config

# depends PACKAGE PATTERN: its direct dependencies that match.
depends() {
	private_apt apt-cache depends "$1" | awk '/Depends:/ { print $2 }' | grep -E "$2"
}

unpack() {
	private_apt apt-get -q download "$@"
	for deb in *.deb; do
		dpkg -x "$deb" .
		rm "$deb"
	done
}

stock() {
	local flavour=$1 headers image release
	cd "$2"
	refresh_apt
	image=$(depends "linux-image-$flavour" '^linux-image')
	release=${image#linux-image-}
	headers=linux-headers-$release
	# shellcheck disable=SC2046 # a list of packages
	unpack "$image" "$headers" $(depends "$headers" '^linux-(headers|kbuild)')
	sed -i "s| /usr/src/| $PWD/usr/src/|" "usr/src/$headers/Makefile"
	if [[ -d usr/lib/modules ]]; then
		mkdir -p lib/modules
		cp -al usr/lib/modules/. lib/modules
	fi
	depmod -b . "$release"
	ln -s "boot/vmlinuz-$release" vmlinuz
	ln -s "usr/src/$headers" build
}

sources() {
	cd "$1"
	refresh_apt
	unpack linux-source-6.12
	tar -xf usr/src/linux-source-6.12.tar.xz --strip-components=1
	rm -r usr/src usr/share
}

debug() {
	local source=$1 build=$2/build
	make -C "$source" O="$build" tinyconfig
	cd "$build"
	"$source/scripts/kconfig/merge_config.sh" -m .config "$CONFIG"
	make olddefconfig
	if grep ^CONFIG "$CONFIG" | grep -vxFf .config; then
		die "the kernel dropped the options above"
	fi
	make -j"$(nproc)" bzImage modules
	ln -s build/arch/x86/boot/bzImage ../vmlinuz
	mkdir -p ../lib/modules
}

case ${1-} in
6.1) cached linux-6.1 "$(declare -f stock)" stock amd64 ;;
6.12) cached linux-6.12 "$(declare -f stock)" stock 6.12-amd64 ;;
source) cached linux-source 6.12 sources ;;
debug)
	source=$("$0" source)
	cached linux-debug "$(grep CONFIG "$CONFIG")" debug "$source"
	;;
*) die "usage: kernel.sh 6.1|6.12|debug|source" ;;
esac
