/* SPDX-License-Identifier: GPL-2.0 */
/* What each traced thread knows: its process, its directories and its descriptors. */
#ifndef FR_STRACE_TASK_H
#define FR_STRACE_TASK_H

#include <linux/types.h>

#include "util/cli.h"

/* Shared by CLONE_FS.  All three are NULL if unknown or absent. */
struct fr_task_fs {
	char *cwd;
	char *root;	/* after a chroot, as strace itself would name it */
	char *program;	/* run by a relative name while @cwd was unknown */
};

struct fr_task {
	__u32 thread;
	__u32 process;
	struct fr_task_fs *fs;
	GPtrArray *files;	/* names by descriptor; shared by CLONE_FILES */
	long opened_fd;		/* the latest read-only open ... */
	__u64 opened_ticket;	/* ... and its record */
	GList link;
};

struct fr_tasks {
	GHashTable *by_thread;
	GQueue by_age;
	const char *first_cwd;
	__u64 orphans;		/* threads that came without a fork, besides the first */
	bool started;
};

void fr_tasks_init(struct fr_tasks *tasks, const char *first_cwd);
void fr_tasks_clear(struct fr_tasks *tasks);

/* The task that a line with this pid, or with 0 for none, belongs to; or NULL. */
struct fr_task *fr_tasks_find(struct fr_tasks *tasks, __u32 thread);

/* Adds a task whose parent is not known. */
struct fr_task *fr_tasks_adopt(struct fr_tasks *tasks, __u32 thread);

/* @flags are those of clone.  @thread is not @parent's own. */
struct fr_task *fr_tasks_fork(struct fr_tasks *tasks, const struct fr_task *parent,
			      __u32 thread, unsigned int flags);

void fr_tasks_remove(struct fr_tasks *tasks, struct fr_task *task);

/* NULL stands for a descriptor that is closed, or whose name is not known. */
const char *fr_task_file(const struct fr_task *task, long fd);
void fr_task_set_file(struct fr_task *task, long fd, const char *name);

#endif
