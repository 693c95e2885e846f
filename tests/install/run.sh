#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run.sh [deb|upgrade|source]...: install as a new user would, in a clean Debian that boots systemd.
#
# Whatever compiles does so in a chroot, because emulation would take an hour.
# Then the guest boots two or three times, in virtual time; see guest.sh.
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

# What Documentation/install.md asks for.
BUILD_PACKAGES=(build-essential git pkgconf scdoc libglib2.0-dev libjson-c-dev
	libopenblas-serial-dev libxxhash-dev libzstd-dev)
COMPILER=gcc_impl_linux-64=16
FIRST_RELEASE=d1e1794498803ef8f7809f06843ba5a2e2b4b4a2

get_compiler() { micromamba create -y -p "$1/gcc16" -c conda-forge $COMPILER; }

build_first_release() {
	git archive $FIRST_RELEASE | tar -x -C "$1"
	make -C "$1" deb
}

# Only promtool is wanted of its package, which would start a server.
prepare_deb() {
	prepare_packages
	apt_install e2fsprogs
	take_from prometheus /usr/bin/promtool
}

# The module's package is upgraded here.  The guest gets the old module as the one in use.
prepare_upgrade() {
	as_root cp -r "$(cached packages-first $FIRST_RELEASE build_first_release)/build/deb" \
		"$ROOT/trial/old"
	inside sh -c 'dpkg -i /trial/old/foreread-dkms_*.deb &&
		cp /lib/modules/*/updates/dkms/foreread.ko* /trial/old'
	prepare_packages
}

prepare_source() {
	git clone -q "file://$TOP" "$OUT/clone"
	as_root mv "$OUT/clone" "$ROOT/clone"
	apt_install "${BUILD_PACKAGES[@]}"
	inside make -s -C /clone install KDIR="/lib/modules/$(ls "$ROOT/lib/modules")/build" \
		CC="/opt/gcc16/bin/x86_64-conda-linux-gnu-gcc --sysroot=/ -Wl,-rpath-link=/usr/lib/x86_64-linux-gnu"
	as_root rm -r "$ROOT/clone"
}

compiler=$(cached compiler $COMPILER get_compiler)/gcc16
work=$(tests/vm/image.sh work)
(($#)) || set -- deb upgrade source
for method; do
	[[ $(type -t "prepare_$method") ]] || die "usage: run.sh [deb|upgrade|source]..."
	say "installing from $method"
	fresh_root
	"prepare_$method" >"$OUT/$method.log" 2>&1
	pack
	phases=(learn gain)
	[[ $method != deb ]] || phases+=(containers)
	for phase in "${phases[@]}"; do
		boot "$method-$phase" "${QEMU_VIRTUAL_TIME[@]}" \
			-drive "file=$work,format=raw,if=virtio,snapshot=on" -kernel "$OUT/vmlinuz" \
			-initrd "$OUT/initrd" -append "$(command_line "$method" "$phase")"
	done
	rm "$OUT/image"
done
