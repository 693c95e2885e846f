# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Shared by the scripts that run on the build machine.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${FOREREAD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/foreread}
PATH=$PATH:/usr/sbin:/sbin
mkdir -p "$CACHE"

# A machine with no network device, and one CPU at one instruction per nanosecond.
# shellcheck disable=SC2034 # for the scripts that start guests
QEMU_BARE=(-nodefaults -nic none -display none -no-reboot) \
	QEMU_VIRTUAL_TIME=(-accel tcg -cpu "max,la57=off" -smp 1 -icount "shift=0,sleep=off")

say() { printf '== %s\n' "$*" >&2; }

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# words FILE: the lines of a list, without comments and blanks.
words() { sed -e 's/ *#.*//' -e '/^$/d' "$@"; }

# cached NAME RECIPE COMMAND...: run COMMAND DIR to fill $CACHE/NAME, unless
# the same RECIPE (any text) made what is there.  Prints the folder.
cached() {
	local dir=$CACHE/$1 stamp
	stamp=$(sha256sum <<<"$2")
	shift 2
	(
		flock 9
		[[ -f $dir.stamp && $(<"$dir.stamp") == "$stamp" ]] && exit
		say "preparing $dir (log: $dir.log)"
		rm -f "$dir.stamp"
		[[ ! -e $dir ]] || as_root rm -rf --one-file-system "$dir"
		mkdir -p "$dir"
		trap '(($? == 0)) || tail -n 30 "$dir.log" >&2' EXIT
		("$@" "$dir") >"$dir.log" 2>&1 9>&-
		echo "$stamp" >"$dir.stamp"
	) 9>"$dir.lock"
	echo "$dir"
}

# The Debian archives that this machine already uses, as "URI SUITE" lines.
debian_archives() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --format '$(REPO_URI) $(RELEASE)' \
		'Origin: Debian' 'Identifier: Packages' | sort -u
}

# bookworm_root FOLDER OPTION...: from those archives, with options for mmdebstrap.
bookworm_root() {
	debian_archives | sed 's/.*/deb & main/' |
		as_root mmdebstrap --dpkgopt=force-unsafe-io "${@:2}" bookworm "$1" -
}

# debian_suites SUITE...: lines of a sources.list, for other releases of that archive.
debian_suites() {
	local mirror suite
	mirror=$(debian_archives | awk '$2 !~ /-/ && !found++ { print $1 }')
	for suite; do echo "deb $mirror $suite main"; done
}

# An apt with its own lists, which also knows source packages.
private_apt() {
	local tool=$1 dir=$CACHE/apt
	shift
	mkdir -p "$dir/lists/partial"
	[[ -s $dir/sources.list ]] || debian_archives |
		sed 's/.*/deb & main\ndeb-src & main/' >"$dir/sources.list"
	"$tool" -o Dir::Etc::SourceList="$dir/sources.list" \
		-o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$dir/lists" \
		-o Dir::Cache="$dir" -o APT::Sandbox::User="$(id -un)" "$@"
}

refresh_apt() {
	{
		flock 8
		private_apt apt-get -q update
	} 8>"$CACHE/apt.lock"
}

set -euo pipefail
shopt -s inherit_errexit
export TOP CACHE
