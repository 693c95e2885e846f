# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A clean Debian at $ROOT: changed in a chroot, then packed and booted with systemd.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../vm/lib.sh"
cd "$TOP" || exit

PACKAGES=systemd-sysv,udev,dbus,dkms,linux-image-6.12-amd64,linux-headers-6.12-amd64,zstd
PACKAGES+=,podman,crun,uidmap
OUT=$TOP/build/install
ROOT=$OUT/root

# A full initramfs takes long to unpack under emulation.
# shellcheck disable=SC2016 # mmdebstrap's shell expands it
SMALL_INITRAMFS='mkdir -p "$1/usr/share/initramfs-tools" && cd "$1/usr/share/initramfs-tools" &&
	mkdir conf.d modules.d && echo MODULES=list >conf.d/small &&
	printf "%s\n" virtio_pci virtio_blk crc32c_generic ext4 >modules.d/small'

bootstrap() {
	bookworm_root "$1/root" --variant=apt --include=$PACKAGES --essential-hook="$SMALL_INITRAMFS"
}

fresh_root() {
	local clean
	clean=$(cached root-systemd "$PACKAGES" bootstrap)/root
	as_root rm -rf --one-file-system "$ROOT" "$OUT"/{image,clone}
	mkdir -p "$OUT"
	as_root cp -a "$clean" "$ROOT"
	as_root mkdir "$ROOT/trial"
}

# A $compiler is there only for these commands, so the guest shows that nothing needs it to run.
inside() {
	# shellcheck disable=SC2016 # for the shell in the new mount namespace
	as_root unshare --mount sh -ec 'mount --bind /proc "$0/proc"
		[ -z "$1" ] || mount --bind --mkdir "$1" "$0/opt/gcc16"
		shift
		exec chroot "$0" "$@"' "$ROOT" "${compiler-}" \
		env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
}

# take_from PACKAGE FILE: one file of a package whose scripts must not run.
take_from() {
	inside sh -c "cd /tmp && apt-get -qq download $1 &&
		dpkg-deb --fsys-tarfile $1_*.deb | tar -x -C / .$2"
}

apt_install() {
	inside sh -c 'apt-get -qq update && apt-get -qq install --no-install-recommends "$@"' sh "$@"
}

# The tools' package goes in once systemd runs, so that its start is tried too.
prepare_packages() {
	as_root cp build/deb/foreread{,-dkms}_*.deb "$ROOT/trial"
	apt_install libglib2.0-0 libjson-c5 libopenblas0-serial libopenblas0
	inside sh -c 'dpkg -i /trial/foreread-dkms_*.deb && dkms status' | grep ': installed'
}

pack() {
	make -s build/guest/bin/timed
	as_root cp -r tests "$ROOT/trial"
	as_root install -D build/guest/bin/timed "$ROOT/usr/local/bin/timed"
	as_root install -m644 tests/install/trial.service "$ROOT/etc/systemd/system"
	inside systemctl -q enable trial.service
	inside systemctl -q mask getty.target apt-daily.timer apt-daily-upgrade.timer
	truncate -s 3G "$OUT/image"
	as_root mke2fs -qF -t ext4 -d "$ROOT" "$OUT/image"
	cp "$ROOT"/boot/vmlinuz-* "$OUT/vmlinuz"
	cp "$ROOT"/boot/initrd.img-* "$OUT/initrd"
	as_root rm -rf --one-file-system "$ROOT"
}

# boot NAME OPTION...: the packed root, with those options for QEMU.  It runs guest.sh.
boot() {
	timeout --foreground 3600 qemu-system-x86_64 "${QEMU_BARE[@]}" -m 3G \
		-serial "file:$OUT/$1.console.log" -serial stdio \
		-drive "file=$OUT/image,format=raw,if=virtio,cache=unsafe" "${@:2}" \
		</dev/null | tee "$OUT/$1.log"
	grep -q '^passed' "$OUT/$1.log" || die "see $OUT/$1.console.log"
}

# command_line METHOD PHASE
command_line() { echo "root=/dev/vda rw console=ttyS0 panic=-1 norandmaps METHOD=$1 PHASE=$2"; }
