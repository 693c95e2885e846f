#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Make the same calls without foreread and with it, and compare every answer.  Prints TAP.
#
# usage: tests/vm/run.sh -v -a mitigations=off tests/differential/run.sh [OPTION...] [KIND...]
#   -s SEED    default 1
#   -n CALLS   on each file system, rounded up to whole rounds; default 400
#   -c         check the test itself: neither run has the module
#
# KIND is one of storage.sh's; the default is those of "make test".  The answers and
# counters are left in /out.
set -euo pipefail
# shellcheck source=tests/vm/guest.sh
. tests/vm/guest.sh

STORAGE=$PWD/tests/differential/storage.sh
MODEL=/tmp/differential.model
DIFFERENCES_SHOWN=12
# Whether NFSv4 grants a lease depends on a delegation, which is the server's to refuse.
declare -A TRAITS=([overlay]='local layers' [nfs3]='' [nfs4]=no-leases [gluster]='')

seed=1 calls=400 control='' failed=0
while getopts s:n:c option; do
	case $option in
	s) seed=$OPTARG ;;
	n) calls=$OPTARG ;;
	c) control=yes ;;
	*) exit 2 ;;
	esac
done
shift $((OPTIND - 1))
(($#)) || set -- ext4 overlay nfs3 nfs4 gluster

# check NAME COMMAND...: one result, and after it what the command printed.
check() {
	local notes
	if notes=$("${@:2}"); then echo "ok - $1"; else echo "not ok - $1" && failed=1; fi
	[[ -z $notes ]] || echo "# ${notes//$'\n'/$'\n'# }"
}

# On a disk, because a recording on tmpfs does not show which bytes were read.
train() {
	local job jobs
	jobs=$(sequence jobs)
	"$STORAGE" ext4 make
	"$STORAGE" ext4 mount 0
	insmod "$MODULE"
	for ((job = 0; job < jobs; job++)); do
		sequence job $job | foreread record -o /tmp/job-$job.trace -- perform >/dev/null
	done
	rmmod foreread
	umount /mnt
	"$STORAGE" ext4 destroy
	foreread train -o $MODEL /tmp/job-*.trace >/dev/null
}

# play KIND NAME [with]: the sequence, with the module if so asked.
play() {
	local user verb round
	if [[ ${3-} ]]; then
		insmod "$MODULE"
		cat $MODEL >$SYSFS/model
	fi
	# A guest that is silent for long is taken to hang.
	perform "$STORAGE" "$1" mount </tmp/sequence | tee "/tmp/$2" |
		while read -r user verb _ round _; do
			[[ "$user $verb" != "root mount" ]] || ((round % 2 == 0)) ||
				echo "# $1, $2 run: round $round"
		done
	cp "/tmp/$2" "/out/$1.$2"
	if [[ ${3-} ]]; then
		settle
		cp $STATS /tmp/counters
		cp /tmp/counters "/out/$1.counters"
		rmmod foreread
	fi
}

# at_least COUNTER LEAST...: of the run that has just ended.  The run without the module
# came first and left the guest's own programs warm, so they add nothing.
at_least() {
	local value status=0
	while (($#)); do
		value=$(STATS=/tmp/counters counter "$1")
		echo "$1 is $value, and must be at least $2"
		((value >= $2)) || status=1
		shift 2
	done
	return "$status"
}

# foreread looks up no names through FUSE, and only reads ahead there.
fetched() {
	case $1 in
	gluster) at_least stream_bytes_ahead $((128 << 10)) ;;
	ext4) at_least files_fetched $((calls / 4)) dirs_scanned 1 sweeps 1 ;;
	*) at_least files_fetched $((calls / 4)) ;;
	esac
}

same_answers() {
	paste -d '\n' /tmp/{first,second} | awk -v shown=$DIFFERENCES_SHOWN '
		NR % 2 { first = $0; next }
		$0 != first && count++ < shown {
			split(first, expected, " => ")
			sub(/.* => /, "")
			printf "line %d: %s\n    expected %s\n    got      %s\n", NR / 2,
				expected[1], expected[2], $0
		}
		END { if (count) print "answers that differ: " count; exit count > 0 }'
}

[[ $control ]] || train
for kind; do
	read -ra traits <<<"${TRAITS[$kind]-local}"
	sequence run "$seed" "$calls" "${traits[@]}" >/tmp/sequence
	"$STORAGE" "$kind" make
	play "$kind" first
	if [[ $control ]]; then
		play "$kind" second
		check "$kind: two runs without foreread agree (seed $seed, $calls calls)" same_answers
	else
		play "$kind" second with
		check "$kind: foreread fetched" fetched "$kind"
		check "$kind: foreread changed no answer (seed $seed, $calls calls)" same_answers
	fi
	"$STORAGE" "$kind" destroy
done
((!failed))
