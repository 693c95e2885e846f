# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# In the guest: the paper's measure, the mean time to open and read a file for the first time.

TRACING=/sys/kernel/tracing

# first_reads_follow COMMAND...: trace the opens and reads of that command and its descendants.
# shellcheck disable=SC2016 # the kernel expands these
first_reads_follow() (
	if ! mountpoint -q $TRACING; then
		mount -t tracefs tracing $TRACING
		printf '%s\n' 'p:first/open do_filp_open name=+0(+0($arg2)):string' \
			'r256:first/opened do_filp_open file=$retval' \
			'p:first/read vfs_read file=$arg1' 'r256:first/done vfs_read' \
			>$TRACING/kprobe_events
		echo 'comm != "replay"' >$TRACING/events/first/filter
		echo 32768 >$TRACING/buffer_size_kb
		echo event-fork >$TRACING/trace_options
		echo noirq-info >$TRACING/trace_options
	fi
	echo $BASHPID >$TRACING/set_event_pid
	echo 1 >$TRACING/events/first/enable
	"$@"
	echo 0 >$TRACING/events/first/enable
)

# Prints the mean in microseconds, and empties the trace.
first_reads_mean() {
	awk '/^#/ { next }
		{ sub(/.*-/, "", $1); task = $1; now = $3; event = $4; value = $NF }
		event == "open:" { name[task] = value; began[task] = now }
		event == "opened:" {
			delete first[value]
			if (value !~ /^file=0xffffffffffff/ && !seen[name[task]]++) {
				first[value] = name[task]
				took[name[task]] = now - began[task]
			}
		}
		event == "read:" { reading[task] = first[value]; began[task] = now }
		event == "done:" && reading[task] != "" {
			took[reading[task]] += now - began[task]
			was_read[reading[task]]
		}
		END {
			for (file in was_read) { sum += took[file]; count++ }
			printf "%d\n", 1e6 * sum / count
		}' $TRACING/trace
	: >$TRACING/trace
}
