#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# ports.sh [STAGE...]: the newest kernel and arm64, which "make test" leaves out.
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

stage_arm64() {
	build 6.12-arm64 6.12-arm64
	build 7.3-arm64 7.3-arm64
}

stage_neon() {
	local lib=/usr/lib/aarch64-linux-gnu
	tests/vm/trixie.sh aarch64-linux-gnu-gcc -O2 -ftree-vectorize -Wall -Werror -D_GNU_SOURCE \
		-I. -Imodule -Iuserspace/tests -I/usr/include/glib-2.0 -I$lib/glib-2.0/include \
		-o build/gru_test-arm64 module/tests/{gru_test,fixture}.c userspace/model/engine.c \
		module/core/{gru,gru_neon,gru_portable,model,path}.c -lcmocka -lglib-2.0 -lxxhash
	tests/vm/trixie.sh qemu-aarch64 build/gru_test-arm64
}

stage_7.3() { tests/vm/scenarios.sh 7.3; }

# As on the kernels that export no silent open, with the scenarios in which a worker opens.
stage_no-silent-open() {
	build 7.3 7.3-heard FR_WITHOUT=OPEN_NONOTIFY
	tests/vm/run.sh -v -k 7.3 env MODULE=/foreread/build/module/7.3-heard/foreread.ko \
		bats --tap --filter-tags opens tests/scenarios
}

stage_unfit-kernel() { tests/install/unfit-kernel.sh; }

(($#)) || set -- arm64 neon 7.3 no-silent-open unfit-kernel
mkdir -p build
for stage; do
	[[ $(type -t "stage_$stage") ]] || die "the stages are: arm64 neon 7.3 no-silent-open unfit-kernel"
	say "$stage"
	"stage_$stage"
done
