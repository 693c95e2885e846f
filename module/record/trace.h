/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings: who is being recorded, and the buffers that their records wait in. */
#ifndef FR_TRACE_H
#define FR_TRACE_H

#include <linux/poll.h>

#include "core/path.h"

struct fr_recording;

/* Records what the caller forks from now on, or @everyone but it.  @missed counts unseen opens. */
struct fr_recording *fr_trace_start(bool everyone, unsigned long (*missed)(void));
void fr_trace_stop(struct fr_recording *recording);

enum fr_target { FR_TARGET_PID, FR_TARGET_CGROUP };

/* Turns the caller's recording to a process and its descendants, or to the cgroup at an fd. */
int fr_trace_attach(enum fr_target kind, int number);

/* Gives a stream of records, which may break off anywhere and goes on in the next call. */
ssize_t fr_trace_read(struct fr_recording *recording, char __user *buffer, size_t size,
		      bool block);
__poll_t fr_trace_poll(struct fr_recording *recording, struct file *file, poll_table *table);

/* The rest is for probes, and does not sleep. */

bool fr_trace_wants_current(void);

/* Something that the current task did will be missing from its recordings. */
void fr_trace_lose(void);

/* The current task started the process @child. */
void fr_trace_fork(pid_t child);

/* Completes @record and adds it to each recording of the current task. */
void fr_trace_emit(struct fr_record *record, struct fr_name name);

/* Has the files beside @name listed, once for each @dir in each such recording. */
void fr_trace_list_siblings(struct fr_name name, u64 dir);

#endif
