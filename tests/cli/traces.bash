# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154 # bats sets $status, $stderr and $stderr_lines

bats_require_minimum_version 1.5.0

setup() { cd -P "$BATS_TEST_TMPDIR" || return; }

# trace NAME: NAME.trace, of one process that opens the names on standard input.
trace() {
	sed 's/.*/1 openat(AT_FDCWD, "&", O_RDONLY) = 3/' | "$FOREREAD" import -o "$1.trace" -
}

# library NAME COUNT: the names of a library's files.
library() { seq -f "/lib/$1/%g.py" "$2"; }

# figure MODEL TRACE METHOD JQ_PATH: in whole percent.
figure() {
	"$FOREREAD" eval --json "$1" "$2" | jq ".methods[\"$3\"]$4 * 100 | floor"
}

# refused PATTERN ARGUMENT...: foreread fails with one line that matches.
refused() {
	run --separate-stderr "$FOREREAD" "${@:2}"
	echo "$stderr"
	((status == 1 || status == 2))
	((${#stderr_lines[@]} == 1))
	[[ $stderr =~ $1 ]]
}
