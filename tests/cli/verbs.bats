#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the verbs do without the module, and how one finds them.
# shellcheck disable=SC2154 # bats sets $stderr

load traces

verbs() { "$FOREREAD" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'; }

@test "a mistyped verb gets a suggestion, and a strange one none" {
	for pair in recrod:record stats:status lst:list Trian:train forgett:forget laod:load; do
		refused "did you mean '${pair#*:}'" "${pair%:*}"
	done
	for word in frobnicate x ''; do refused "unknown verb '$word';" "$word"; done
}

@test "the man pages and the completion have every verb and option" {
	local top=$BATS_TEST_DIRNAME/../..
	# shellcheck source=userspace/dist/foreread.bash
	. "$top/userspace/dist/foreread.bash"
	for verb in $(verbs); do
		grep "^## $verb" "$top/Documentation/man/foreread.1.scd"
		COMP_WORDS=(foreread "$verb" --) COMP_CWORD=2
		_foreread "$FOREREAD" -- "$verb"
		[[ ${COMPREPLY[*]} == *--help* ]]
		for option in "${COMPREPLY[@]}"; do
			[[ $option == --help || $option == --output ]] ||
				grep -rqe "$option" "$top/Documentation/man" || ! echo "no $verb $option"
		done
	done
}

@test "record --optional runs the job, and returns its status, when it cannot record" {
	run -7 --separate-stderr "$FOREREAD" record --optional -o missing/t -- sh -c 'cat; exit 7' <<<in
	[[ $output == in && $stderr == *"not recording: cannot write in missing"* ]]
	run -0 "$FOREREAD" record --optional -o missing/t -- true
	run -143 "$FOREREAD" record --optional -o missing/t -- sh -c 'kill $$'
	run -127 "$FOREREAD" record --optional -o missing/t -- no-such-program
	refused 'cannot write in' record -o missing/t -- touch ran
	[[ ! -e ran ]]
}

@test "record says what is wrong with a process or a cgroup" {
	for pid in 0 -1 12x '1 2' ''; do refused 'number of one process' record -o t --pid="$pid"; done
	for cgroup in . no/such ''; do refused 'found no cgroup' record -o t --cgroup="$cgroup"; done
	refused 'not both' record -o t --pid 1 --cgroup /
	refused 'expected -o TRACE -- COMMAND' record -o t
	run -7 "$FOREREAD" record --optional -o t --cgroup no/such -- sh -c 'exit 7'
	[[ ! -e t ]]
}

@test "load - checks standard input as it would a file" {
	library a 20 | trace a
	"$FOREREAD" train -o model a.trace
	refused 'standard input: the file is empty' load - </dev/null
	refused 'standard input: the model is cut short' load - < <(head -c 5000 model)
	refused 'standard input: data follows' load - < <(cat model model)
	refused 'expected MODEL' load
	refused 'found no model' load --state missing
}

@test "a bad name for a model is refused before anything is read" {
	for name in '' -a .a a/b 'a b' é "$(printf 'n%.0s' {1..65})"; do
		refused 'no name for a model' load --name="$name" missing
		refused 'no name for a model' unload -- "$name"
	done
	refused "is the service's" load --name Learned missing
	refused 'missing: No such file' load --name $'Team_1.a-b\r' missing
	refused 'goes with MODEL' load --name a --state missing
}

@test "inspect --json describes traces and models, whatever their names hold" {
	{ library a 20 && printf '%s\n' '/lib/\42\33\377'; } | trace a
	"$FOREREAD" train -o model a.trace
	"$FOREREAD" inspect --json a.trace | jq -e '.kind == "trace" and .whole and (.list | not)'
	"$FOREREAD" inspect model | grep "$("$FOREREAD" inspect --json model | jq -er .checksum)"
	for file in a.trace model; do
		run -0 "$FOREREAD" inspect --json --list $file
		jq -e '.files == 21 and .bytes == ([.list[].bytes] | add)' <<<"$output"
		[[ $(jq -r '.list[20].name' <<<"$output") == '/lib/"\x1b\xff' ]]
	done
	refused 'neither' inspect --json --near a model
}

@test "try runs nothing unless it may" {
	refused '13 times.*--yes' try -- touch ran </dev/null
	refused 'takes 1 to 100' try --yes --runs 0 -- touch ran
	refused 'No such file' try --yes --model missing -- touch ran
	refused 'expected -- COMMAND' try --yes
	[[ ! -e ran ]]
}
