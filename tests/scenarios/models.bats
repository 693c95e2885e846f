#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Several models at once.
# shellcheck disable=SC2016 # for inner shells

bats_require_minimum_version 1.5.0
load lib

OTHER=(/mnt/other/{a..p})

# put NAME FILE
put() { { echo "$1" && cat "$2"; } >"$SYSFS/load"; }
names() { cut -d' ' -f1 "$SYSFS/models" | paste -sd ' '; }
# of NAME COUNTER
of() { sed -n "s/^$1 $2 //p" "${STATS%/*}/models"; }

# A run that starts as $MODEL's does, and then goes its own way.
learn_other() {
	mkdir /mnt/other
	files make 16 "${OTHER[@]}"
	learn files read "$TREE/00" "${OTHER[@]}"
}

@test "the model that knows a process's files guesses, and has counters of its own" {
	learn_other
	put other /tmp/model
	cat "$MODEL" >"$SYSFS/model"
	is "$(names)" = "default other"
	cold
	before=$(of default files_fetched)
	bash -c "trigger ${OTHER[0]}; trigger $TREE/00"
	caches $((15 * PAGES)) "${OTHER[@]:1}"
	caches 0 "${FILES[@]:1}"
	is "$(of other files_fetched) $(of default files_fetched)" = "15 $before"

	bash -c "trigger $TREE/00; trigger $TREE/01"
	caches $((16 * PAGES)) "${FILES[@]:2}"
	files read "${OTHER[@]:1}"
	is "$(of other time_saved_ns)" -gt 0
	counts source_model_files_fetched -eq $((15 + $(of default files_fetched)))

	echo other >"$SYSFS/only"
	cold
	trigger "$TREE/01"
	caches 0 "${FILES[@]:2}"
}

@test "a 17th model, a bad name and too many bytes are refused, and change nothing" {
	# At once, as teams might.
	seq 15 | xargs -P 4 -I{} foreread load --name m{} "$MODEL"
	before=$(<"$SYSFS/models")
	is "$(wc -l <<<"$before")" = 16
	run -1 foreread load --name more "$MODEL"
	[[ $output == *"16 models are loaded"* ]]
	for name in '' .m 'm 1' "$(printf '%065d' 1)"; do run ! put "$name" "$MODEL"; done
	run -1 foreread unload more
	[[ $output == *"no model 'more'"* ]]
	is "$(<"$SYSFS/models")" = "$before"
	put $'M1\r' "$MODEL"
	foreread unload m{1..15}
	is "$(names)" = default

	pad-model "$MODEL" 256 >/tmp/large
	put a /tmp/large
	run -1 foreread load --name b /tmp/large
	rm /tmp/large
	[[ $output == *"512 MiB"* ]]
	foreread unload
	is "$(names)" = a
}

@test "each file of the boot folder is loaded, though one is bad" {
	for name in a.model b .hidden; do install -D "$MODEL" "/mnt/state/models/$name"; done
	echo junk >/mnt/state/models/a0
	cp "$MODEL" /mnt/state/model
	run -1 foreread load --state /mnt/state
	[[ $output == *"a0: not a model"* ]]
	is "$(names)" = "shipped b a default"
	trigger
	foreread status --json | jq -e ".models[0] | .name == \"shipped\" and .counters.files_fetched == $REST"
}

# bats test_tags=kasan
@test "fetches outlive their model, and are not counted for the next" {
	slow_fetch
	echo DEFAULT >"$SYSFS/unload"
	put next "$MODEL"
	throttle max
	files read /mnt/large
	all_used() { counts source_model_bytes_fetched -eq "$(counter bytes_used bytes_late)"; }
	eventually is_quiet
	eventually all_used
	is "$(names) $(of next bytes_used) $(of next bytes_late)" = "next 0 0"

	# More names than there are tallies, while guesses are made.
	cold
	bash -c 'for i in {1..34}; do { echo m$i && cat $MODEL; } >$SYSFS/load
		: <$TREE/$(printf %02d $((i % 16))); echo m$i >$SYSFS/unload; done'
	files read "${RUN[@]}"
	is "$(names)" = next
}
