#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# kernel.sh KERNEL|source: put a kernel in the cache, print its folder.  run.sh lists them.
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

trixie() { "$TOP/tests/vm/trixie.sh" "$@"; }

# Its compiler and tools run only in that root, so build/Makefile leads there.
# It finds the checkout by the link to Kbuild in the module's tree.
# shellcheck disable=SC2016 # make expands these
trixie_kernel() {
	local series=$1 cpu=$2 release packages
	cd "$3"
	as_root chroot "$CACHE/root-trixie/root" apt-get -q update
	release=$(trixie apt-cache pkgnames "linux-kbuild-$series." | sort -V | tail -n 1)
	release=${release#linux-kbuild-}
	[[ $release ]] || die "Debian 13 and its backports no longer have Linux $series"
	packages=("linux-kbuild-$release" "linux-headers-$release-"{common,"$cpu:$cpu"})
	case $series in
	6.12) packages+=("linux-image-$release-$cpu:$cpu") ;;
	*) packages+=(linux-{base,binary,modules}"-$release-$cpu:$cpu") ;;
	esac
	trixie apt-get -q download "${packages[@]}"
	for deb in *.deb; do dpkg -x "$deb" . && rm "$deb"; done

	sed -i "s|\([ =]\)/usr/src/|\1$PWD/usr/src/|" "usr/src/linux-headers-$release-$cpu/Makefile"
	mkdir build
	printf 'modules:\n\t+%stests/vm/trixie.sh make -C %s $(MAKEOVERRIDES) $@\n' \
		'$(dir $(realpath $(M)/Kbuild))' "$PWD/usr/src/linux-headers-$release-$cpu" \
		>build/Makefile
	ln -s usr/lib lib
	depmod -b . "$release-$cpu"
	ln -s "$(find . -name 'vmlinuz*' -type f)" vmlinuz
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
	make -C "$source" O="$build" KCONFIG_ALLCONFIG="$CONFIG" allnoconfig
	cd "$build"
	if grep ^CONFIG "$CONFIG" | grep -vxFf .config; then
		die "the kernel dropped the options above"
	fi
	# KASAN doubles the time to compile these, and none of them handles the module's objects.
	# shellcheck disable=SC2016 # kbuild expands this, in each folder
	KASAN_SANITIZE='$(if $(filter net/% fs/nfsd drivers/acpi% drivers/pci% drivers/tty%,$(obj)),n)' \
		nice make -j"$(nproc)" bzImage modules
	ln -s build/arch/x86/boot/bzImage ../vmlinuz
	mkdir -p ../lib/modules
}

case ${1-} in
6.1) cached linux-6.1 "$(declare -f stock)" stock amd64 ;;
6.12) cached linux-6.12 "$(declare -f stock)" stock 6.12-amd64 ;;
7.2 | 7.3 | 7.3-arm64 | 6.12-arm64)
	trixie
	IFS=- read -r series cpu <<<"$1"
	cached "linux-$1" "$(declare -f trixie_kernel)" trixie_kernel "$series" "${cpu:-amd64}"
	;;
source) cached linux-source 6.12 sources ;;
debug)
	# Debian's compiler, as for its own kernels; a newer one may come first for the command.
	PATH=/usr/bin:$PATH
	source=$("$0" source)
	cached linux-debug "$(grep CONFIG "$CONFIG"; declare -f debug)" debug "$source"
	;;
*) die "usage: kernel.sh 6.1|6.12|7.2|7.3|7.3-arm64|6.12-arm64|debug|source" ;;
esac
