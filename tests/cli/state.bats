#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# foreread list and forget, on a folder as the service leaves it.

load traces

# keep NUMBER LETTER: a run, of the command with that letter, that reads the names on standard
# input.  The service's runs have sizes and ranges, which an import would lack.
keep() {
	mkdir -p state/runs
	(umask 077 && {
		printf 'FORERDTR\1\0\0\0\1\0\0\0'
		perl -ne 'chomp; $_ .= "\0" x (8 - length() % 8);
			print pack("vvVQ<Q<Q<", 32 + length, 2, 1, 0, $., unpack("%32N*")), $_,
				pack("vvVQ<Q<VV", 32, 6, 1, 0, $., 0, 1);
			END { print pack("vvx28", 32, 9) }' | zstd
	} >"state/runs/$((1700000000000000 + $1))-40-$(printf "$2%.0s" {1..64}).trace")
}

two_commands() {
	for run in 1 2; do
		{ echo /bin/alpha && library a 20 && library secret 5; } | keep $run A
		{ printf '/bin/be\33ta\n' && library b 30; } | keep 1$run B
	done
	{ echo /bin/spare && library spare 20; } | keep 20 C
	"$FOREREAD" forget --state state spare
}

# Every name on disk, in runs and models alike.
stored() {
	for file in state/runs/*; do tail -c +17 "$file" | zstd -dc; done | strings
	find state -maxdepth 1 -type f -exec strings {} +
}

@test "list shows each model and command, with names escaped" {
	mkdir state
	[[ $("$FOREREAD" list --state state) == *"No commands." ]]
	two_commands
	run -0 "$FOREREAD" list --state state
	[[ ${lines[1]} =~ ^learned\ [0-9a-f\ ]*\ 57\ \ no\ +state/model$ ]]
	[[ ${lines[-2]} =~ \ 2\ +31\ \ /bin/be\\x1bta\ +/lib/b$ ]]
	[[ ${lines[-1]} =~ \ 2\ +26\ \ /bin/alpha\ +/lib/a$ ]]
	refused 'No such file' list --state missing
}

@test "a forgotten command is in no run and no model" {
	two_commands
	[[ $(stored) == */lib/b/* && $(stored) != *spare* ]]
	"$FOREREAD" forget --state state "$("$FOREREAD" list --state state | awk '/x1b/ { print $1 }')"
	[[ $(stored) != */lib/b/* ]]
	"$FOREREAD" inspect --list state/model | grep /lib/a/
	"$FOREREAD" forget --state state alpha
	[[ ! -e state/model && ! $(ls state/runs) ]]
}

@test "a forgotten path is in no run and no model, and the rest stays" {
	two_commands
	[[ $(stored) == *secret* ]]
	cp state/model state/model.partial.AbC123
	run -0 "$FOREREAD" forget --state state '/lib/sec*/'
	[[ $output == *"2 runs, and trained"* && $(stored) != *secret* ]]
	"$FOREREAD" inspect state/model | grep '^files  *52,'
	[[ ! $(find state -type f -perm /077) ]]
	"$FOREREAD" forget --state state /lib/secret | grep Nothing
}

@test "forget changes nothing if a command is unknown, and never a shipped model" {
	{ library secret 20 && echo /proc; } | trace other
	mkdir state
	"$FOREREAD" train -o state/model other.trace
	cp state/model before
	two_commands
	refused "no command 'gamma'" forget --state state alpha /lib/b gamma
	[[ $(stored) == *alpha* && $(stored) == */lib/b/* ]]
	run -0 "$FOREREAD" forget --state state /lib/secret alpha
	[[ $output == *"20 such names stay in"* && $(stored) != *alpha* ]]
	cmp state/model before
	"$FOREREAD" inspect --list state/learned | grep /lib/b/
	refused 'cannot use' forget --state missing /lib
}
