#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put the projects, configured but not built, in the cache; print the folder.
#
# The folder holds them as src/NAME, and a git repository as src/repo.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

HERE=$TOP/tests/corpus

# inside NAME COMMAND: run it with the project at its final path.
inside() {
	as_root "$HERE/sandbox.sh" "$work/root" "$PWD/src:/src" bash -ec "cd /src/$1; $2"
}

# Debian's patches would need Debian's build dependencies.
unpack() {
	dpkg-source --skip-patches --no-check --no-copy -x "$1"_*.dsc "src/$1"
	rm -rf "src/$1/debian"
}

repository() {
	local part git="git -c user.name=Corpus -c user.email=corpus@example.invalid"
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	export GIT_AUTHOR_DATE=$EPOCH GIT_COMMITTER_DATE=$EPOCH
	git init -q -b main
	for part in lib programs scripts .; do
		git add -f "$part"
		$git commit -qm "Add $part"
	done
}

prepare() {
	local name configure
	cd "$1"
	mkdir src
	refresh_apt
	# shellcheck disable=SC2046 # a list of packages
	private_apt apt-get -q source --download-only $(awk '{ print $1 }' <<<"$projects")
	while read -r name configure; do
		unpack "$name"
	done <<<"$projects"
	find . -maxdepth 1 -type f -delete
	cp -a src/libdeflate src/repo
	as_root chown -R 0:0 src

	while read -r name configure; do
		[[ ! $configure ]] || inside "$name" "$configure"
	done <<<"$projects"
	inside repo "EPOCH='$EPOCH'; $(declare -f repository); repository"
	# With equal times make regenerates nothing, and whatever is newer is build output.
	as_root touch src/.stamp
	as_root find src -exec touch -h -d "$EPOCH" {} +
}

EPOCH='2023-01-01 00:00:00 +0000'
work=$("$TOP/tests/vm/root.sh" work)
projects=$(words "$HERE/projects")
recipe=$projects$(stat -c %y "$work.stamp"; declare -f unpack repository prepare)
cached corpus-projects "$recipe" prepare
