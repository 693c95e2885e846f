#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lint.sh checkpatch|shellcheck|clang-tidy|types [FILE...]
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/vm/lib.sh"
cd "$TOP"

linter=${1-}
shift || true
chosen=("$@")

files() {
	if ((${#chosen[@]})); then
		printf '%s\n' "${chosen[@]}"
	else
		find .ci module tests uapi userspace -type f | sort
	fi | grep -E "$1" || true
}

each() { xargs -r -n "$1" -P "$(nproc)" "${@:2}"; }

KERNEL_ONLY='^module/([^/]*|tests/.*_ktest)\.c$'

case $linter in
checkpatch)
	checkpatch=$(tests/vm/kernel.sh source)/scripts/checkpatch.pl
	files '^(module|uapi)/.*\.[ch]$' | each 20 "$checkpatch" --file
	# It knows neither GLib's types nor its declarations, and there is no printk here.
	files '^(tests|userspace)/.*\.[ch]$' | each 20 "$checkpatch" --file \
		--typedefsfile=tests/typedefs \
		--ignore=LINE_SPACING,EMBEDDED_FUNCTION_NAME,MACRO_ARG_UNUSED,MACRO_WITH_FLOW_CONTROL
	;;
shellcheck)
	files '\.(sh|bash|bats)$|^\.ci/run$' | each 100 shellcheck -x
	;;
clang-tidy)
	read -ra flags < <(make -s tidy-flags)
	files '\.c$' | grep -vE "$KERNEL_ONLY|_neon\.c$" |
		xargs -r -I{} -P "$(nproc)" clang-tidy --quiet {} -- "${flags[@]}" -mavx2 2>&1 |
		{ grep -v 'warnings\? generated' || true; }
	;;
types)
	for kernel in 6.1 6.12; do
		linux=$(tests/vm/kernel.sh $kernel)
		make -s -j"$(nproc)" KDIR="$linux/build" MODULE_DIR=build/module/lint-$kernel \
			W=1 KCFLAGS=-Werror C=1 CF=-Wsparse-error module-tree 2>&1 |
			awk '{ print } /warning|error/ { bad = 1 } END { exit bad }'
	done
	;;
*) die "usage: lint.sh checkpatch|shellcheck|clang-tidy|types [FILE...]" ;;
esac
