#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ports.sh [STAGE...]: the kernels, CPUs and file systems that "make test" leaves out.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/vm/lib.sh"
cd "$TOP"
unset MAKEFLAGS

# build KERNEL FOLDER [VARIABLE=VALUE...]
build() {
	local linux
	linux=$(tests/vm/kernel.sh "$1")
	make -s -j"$(nproc)" KDIR="$linux/build" MODULE_DIR="build/module/$2" KCFLAGS=-Werror \
		"${@:3}" module-tree
}

stage_arm64() { tests/vm/scenarios.sh 6.12-arm64; }
stage_7.3-arm64() { build 7.3-arm64 7.3-arm64; }

stage_neon() {
	local lib=/usr/lib/aarch64-linux-gnu
	tests/vm/trixie.sh aarch64-linux-gnu-gcc -O2 -ftree-vectorize -Wall -Werror -D_GNU_SOURCE \
		-I. -Imodule -Iuserspace/tests -I/usr/include/glib-2.0 -I$lib/glib-2.0/include \
		-o build/gru_test-arm64 module/tests/{gru_test,fixture}.c userspace/model/engine.c \
		module/core/{gru,gru_neon,gru_portable,model,path}.c -lcmocka -lglib-2.0 -lxxhash
	tests/vm/trixie.sh qemu-aarch64 build/gru_test-arm64
}

stage_7.2() { tests/vm/scenarios.sh 7.2; }
stage_7.3() { tests/vm/scenarios.sh 7.3; }

# As on the kernels that export no silent open, with the scenarios in which a worker opens.
stage_no-silent-open() {
	build 7.3 7.3-heard FR_WITHOUT=OPEN_NONOTIFY
	tests/vm/run.sh -v -k 7.3 env MODULE=/foreread/build/module/7.3-heard/foreread.ko \
		bats --tap --filter-tags opens tests/scenarios
}

# on FILESYSTEM TAG [VARIABLE=VALUE]
on() {
	tests/vm/run.sh -v -s 600 -o "build/guest/$1-$2" env FILESYSTEM="$1" "${@:3}" \
		bats --tap --filter-tags "$2" tests/scenarios/{fetch,invisible,answers}.bats
}

stage_xfs() { on xfs disk; }
stage_btrfs() { on btrfs disk; }
stage_f2fs() { on f2fs disk; }
# The others ask what is cached through a direct open, which squashfs refuses.
stage_squashfs() { on squashfs image; }

stage_erofs() {
	on erofs image
	on erofs new-image DRAFTED=yes
}

stage_differential() {
	tests/vm/run.sh -v -a mitigations=off -o build/guest/differential-ports \
		tests/differential/run.sh xfs btrfs f2fs erofs squashfs
}

stage_unfit-kernel() { tests/install/unfit-kernel.sh; }
stage_secure-boot() { tests/install/secure-boot.sh; }

STAGES=(xfs btrfs f2fs erofs squashfs differential neon arm64 7.2 7.3 7.3-arm64
	no-silent-open unfit-kernel secure-boot)
(($#)) || set -- "${STAGES[@]}"
mkdir -p build
for stage; do
	[[ $(type -t "stage_$stage") ]] || die "the stages are: ${STAGES[*]}"
	say "$stage"
	"stage_$stage"
done
