#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Run a command as root in a QEMU guest that has no network device.
#
# usage: run.sh [OPTION...] COMMAND [ARGUMENT...]
#   -k KERNEL   6.1, 6.12 (the default), 7.2, 7.3, 6.12-arm64, 7.3-arm64 or debug
#   -c CPUS     default 2
#   -m MEMORY   default 2G
#   -v          virtual time: one CPU, one instruction per nanosecond
#   -w          attach the workloads' image as /dev/vdb
#   -d IMAGE    attach another image; the guest's writes to images are thrown away
#   -a WORDS    more for the kernel's command line
#   -o FOLDER   the guest's /out, with console.log and output.log;
#               default build/guest/KERNEL
#   -t SECONDS  give up after this much real time; default 1800
#   -s SECONDS  end a guest that prints nothing for this much real time, and show
#               its tasks; default 120, and 0 for never
#
# The checkout is the guest's read-only /foreread and its working directory;
# $MODULE is foreread.ko built for this kernel.  The run passes only if the
# command succeeds and the kernel had no complaint.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/lib.sh"

VM=$TOP/tests/vm
# shellcheck source=tests/vm/watchdog.sh
. "$VM/watchdog.sh"

kernel=6.12 cpus=2 memory=2G limit=1800 patience=120 out='' append='' virtual='' images=()
while getopts k:c:m:vwd:a:o:t:s: option; do
	case $option in
	k) kernel=$OPTARG ;;
	c) cpus=$OPTARG ;;
	m) memory=$OPTARG ;;
	v) virtual=yes ;;
	w) images+=("$("$VM/image.sh" work)") ;;
	d) images+=("$OPTARG") ;;
	a) append=$OPTARG ;;
	o) out=$OPTARG ;;
	t) limit=$OPTARG ;;
	s) patience=$OPTARG ;;
	*) die "see the top of $0 for usage" ;;
	esac
done
shift $((OPTIND - 1))
(($#)) || die "expected a command"
[[ $patience =~ ^(0|[1-9][0-9]*)$ ]] || die "-s takes a number of seconds"

linux=$("$VM/kernel.sh" "$kernel")
module_dir=build/module/$kernel
out=${out:-$TOP/build/guest/$kernel}
mkdir -p "$out" "$TOP/build"

build() { flock "$TOP/build/lock" make -s -C "$TOP" -j"$(nproc)" "$@" >&2; }

# Each of these two builds the tools, and sets $system, $busybox, $qemu and $machine.
prepare_x86() {
	system=$("$VM/image.sh" system) busybox=/bin/busybox
	build guest-tools
	# The machine's own QEMU is twice as fast at counting instructions, and sound with one CPU.
	qemu='qemu-system-x86_64'
	[[ $virtual || $cpus == 1 ]] || qemu=$VM/qemu.sh

	if [[ $virtual ]]; then
		machine=("${QEMU_VIRTUAL_TIME[@]}")
	elif [[ -w /dev/kvm ]] && grep -qwE 'vmx|svm' /proc/cpuinfo; then
		machine=(-accel kvm -cpu host -smp "$cpus")
	else
		machine=(-accel "tcg,thread=multi" -cpu "max,la57=off" -smp "$cpus")
	fi
	# The default machine works out its interrupt routes in an ACPI loop, for minutes under KASAN.
	[[ $kernel != debug ]] || machine+=(-machine q35)
	machine+=(-serial chardev:console -serial chardev:output)
}

prepare_arm64() {
	local root lib=usr/lib/aarch64-linux-gnu
	root=$("$VM/root-arm64.sh")
	system=$("$VM/image.sh" arm64 "$root") root+=/root
	busybox=$root/bin/busybox qemu='qemu-system-aarch64'
	PKG_CONFIG_SYSROOT_DIR=$root \
		PKG_CONFIG_LIBDIR=$root/$lib/pkgconfig:$root/$lib/openblas-serial/pkgconfig \
		build CPU=aarch64 SYSROOT="$root" guest-tools-arm64

	machine=(-accel "tcg,thread=multi" -smp "$cpus")
	[[ ! $virtual ]] || machine=("${QEMU_VIRTUAL_TIME[@]}")
	# The later -cpu holds.  "max" would sign every return address, which is slow to emulate.
	machine+=(-machine virt -cpu neoverse-n1)
	machine+=(-device "pci-serial-2x,chardev1=console,chardev2=output")
}

if [[ $kernel == *-arm64 ]]; then prepare_arm64; else prepare_x86; fi
build KDIR="$linux/build" MODULE_DIR="$module_dir" module-tree

initramfs() {
	cd "$1"
	mkdir -p tree/{bin,modules}
	cp "$busybox" tree/bin
	cp "$VM/initramfs.sh" tree/init
	for modules in "$linux"/lib/modules/*/; do
		[[ -d $modules ]] || continue
		modprobe -d "$linux" -S "$(basename "$modules")" --show-depends -a \
			virtio_pci virtio_blk crc32c_generic ext4 9pnet_virtio 9p 2>/dev/null || true
	done | awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | cat -n |
		while read -r number file; do
			xz -dcf "$file" >"tree/modules/$((100 + number)).ko"
		done
	(cd tree && find . | cpio -o -H newc) >initramfs
}
initrd=$(cached "initramfs-$kernel" "$(stat -c %y "$linux.stamp"; cat "$VM/initramfs.sh")" \
	initramfs)/initramfs

machine+=(-drive "file=$system,format=raw,if=virtio,snapshot=on")
for image in "${images[@]}"; do
	machine+=(-drive "file=$image,format=raw,if=virtio,snapshot=on")
done
share() { machine+=(-virtfs "local,mount_tag=$1,path=$2,security_model=none,multidevs=remap$3"); }
share checkout "$TOP" ,readonly=on
share modules "$linux/lib/modules" ,readonly=on
share out "$out" ''

rm -f "$out/verdict"
{
	printf 'export KERNEL=%q MODULE=%q\n' "$kernel" "/foreread/$module_dir/foreread.ko"
	printf '%q ' "$@"
} >"$out/command"

# The watchdog lasts as long as the monitor's pipe.
control=$(mktemp -d)
trap 'rm -rf "$control"' EXIT
mkfifo "$control"/monitor.{in,out}
truncate -s 0 "$out"/{console,output}.log
if ((patience)) && watch_guest "$patience" "$control/monitor" "$out"/{console,output}.log; then
	touch "$control/silent"
	end_guest "$control/monitor"
fi &>/dev/null &

timeout --foreground "$limit" "$qemu" "${machine[@]}" "${QEMU_BARE[@]}" -m "$memory" \
	-monitor "pipe:$control/monitor" -chardev "file,id=console,path=$out/console.log" \
	-chardev "stdio,id=output,logfile=$out/output.log" \
	-kernel "$linux/vmlinuz" -initrd "$initrd" \
	-append "console=ttyS0 loglevel=5 panic=-1 oops=panic maxcpus=1 $WATCHDOG_APPEND $append" \
	</dev/null || say "QEMU failed or ran out of time"

if [[ -e $control/silent ]]; then
	last_words "$out/console.log" >&2
	busy_tasks "$out/console.log" >&2
	die "the guest was silent for $patience s; see $out/console.log"
fi
if [[ ! -f $out/verdict ]]; then
	last_words "$out/console.log" >&2
	die "the guest did not finish; see $out/console.log"
fi
[[ $(<"$out/verdict") == passed ]] || die "$(<"$out/verdict"); see $out/console.log"
