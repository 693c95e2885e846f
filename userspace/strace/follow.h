/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each call's effect on its task, and makes the records that the module would. */
#ifndef FR_STRACE_FOLLOW_H
#define FR_STRACE_FOLLOW_H

#include "strace/call.h"
#include "strace/task.h"
#include "strace/window.h"

struct fr_follower {
	struct fr_tasks tasks;
	struct fr_root *root;	/* or NULL */
	struct fr_window *window;

	/* Where the log stands. */
	struct fr_task *task;
	__u64 time;
	__u64 line;

	/* What it has shown so far. */
	bool opens;		/* one succeeded */
	bool forks;
	bool fd_paths;		/* it was made with -y */
	__u64 numeric_line;	/* the first with flags as a number, or 0 */
	__u64 no_cwd_line;	/* the first that needs an unknown working directory, or 0 */
	__u64 no_fd_line;	/* the first that needs an unknown descriptor, or 0 */
};

void fr_follow(struct fr_follower *follower, const struct fr_call *call);

#endif
