// SPDX-License-Identifier: GPL-2.0
/*
 * Nothing shows whether a directory is cached, but a task's own counters show whether
 * it has slept, and read from a disk.  So a warm walk costs one test for each
 * directory, and a stat() nothing.  Tasks that share a slot cause spare triggers.
 */
#include <linux/task_io_accounting_ops.h>

#include "base/bounds.h"
#include "fs/policy.h"
#include "sources/listers.h"

/* How many listings are heard of after a wait. */
#define PATIENCE 32

static struct lister {
	pid_t task;
	u32 left;
	unsigned long sleeps;
	unsigned long sectors;
} listers[FR_LISTERS];

static struct lister *lister_of(pid_t task)
{
	return &listers[task % FR_LISTERS];
}

bool fr_lister_may_be_cold(void)
{
	const struct lister *lister = lister_of(current->pid);

	return READ_ONCE(lister->left) || READ_ONCE(lister->sleeps) != current->nvcsw;
}

bool fr_lister_is_cold(const struct super_block *sb, bool *waited)
{
	struct lister *slot = lister_of(current->pid);
	struct lister was = data_race(*slot);	/* a torn slot costs a trigger at most */
	struct lister now = { current->pid, 0, current->nvcsw, task_io_get_inblock(current) };

	if (was.task != now.task)
		was = (struct lister){};
	*waited = now.sleeps != was.sleeps &&
		  (now.sectors != was.sectors || fr_fs_allows(sb, FR_FS_REMOTE) ||
		   !IS_ENABLED(CONFIG_TASK_IO_ACCOUNTING));
	now.left = *waited ? PATIENCE : was.left - !!was.left;
	data_race(*slot = now);	/* likewise */
	return now.left;
}

void fr_lister_spared(pid_t task)
{
	struct lister *lister = lister_of(task);

	if (READ_ONCE(lister->task) == task)
		WRITE_ONCE(lister->left, PATIENCE);
}
