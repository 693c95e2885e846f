#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Boot with Secure Boot through Debian's shim, GRUB and kernel, with DKMS's key enrolled.
#
# The key goes straight into the firmware's variables, as shim's dialogue would put it.
# shellcheck source=tests/install/lib.sh
. "$(dirname "$0")/lib.sh"

SHIM=/usr/lib/shim/shimx64.efi.signed
GRUB=/usr/lib/grub/x86_64-efi-signed/grubx64.efi.signed
SHIM_GUID=605dab50-e046-4300-abb6-3dd810dd8b23
ESP=$OUT/esp

# Debian 12 has no tool for the variables.
get_firmware() {
	debian_suites trixie | as_root mmdebstrap --variant=essential \
		--include=ovmf,python3-virt-firmware --dpkgopt=force-unsafe-io trixie "$1/root" -
}

enrol() {
	as_root cp "$ROOT/var/lib/dkms/mok.pub" "$firmware/tmp"
	as_root chroot "$firmware" virt-fw-vars --input /usr/share/OVMF/OVMF_VARS_4M.ms.fd \
		--add-mok $SHIM_GUID /tmp/mok.pub --output /tmp/variables
	as_root install -o "$EUID" "$firmware/tmp/variables" "$OUT"
}

make_boot_partition() {
	take_from shim-signed $SHIM
	take_from grub-efi-amd64-signed $GRUB
	rm -rf "$ESP"
	install -D "$ROOT$SHIM" "$ESP/EFI/BOOT/BOOTX64.EFI"
	install -D "$ROOT$GRUB" "$ESP/EFI/BOOT/grubx64.efi"
	install -D /dev/stdin "$ESP/EFI/debian/grub.cfg" <<-EOF
		linux /vmlinuz $(command_line deb secure)
		initrd /initrd
		boot
	EOF
}

firmware=$(cached firmware "$(declare -f get_firmware)" get_firmware)/root
fresh_root
{
	apt_install mokutil openssl
	prepare_packages
	enrol
	make_boot_partition
} >"$OUT/secure-boot.setup.log" 2>&1
pack
mv "$OUT"/{vmlinuz,initrd} "$ESP"
boot secure-boot -accel tcg -cpu max,la57=off -machine q35,smm=on \
	-global driver=cfi.pflash01,property=secure,value=on \
	-drive "if=pflash,format=raw,readonly=on,file=$firmware/usr/share/OVMF/OVMF_CODE_4M.secboot.fd" \
	-drive "if=pflash,format=raw,file=$OUT/variables" \
	-drive "if=virtio,format=raw,readonly=on,file=fat:$ESP"
rm "$OUT/image"
