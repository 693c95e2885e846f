/* SPDX-License-Identifier: GPL-2.0 */
/* The workers that run jobs: as the governor admits them, and otherwise first in, first out. */
#ifndef FR_QUEUE_H
#define FR_QUEUE_H

#include "fetch/job.h"

struct inode;

extern struct workqueue_struct *fr_workqueue;

int fr_queue_init(void);
void fr_queue_exit(void);

/*
 * Takes over @job, which may be NULL, and returns whether it was queued.  It
 * runs as @actor, or as the current task if that is NULL.  Only with a @tally may it sleep.
 */
bool fr_queue_submit(struct fr_job *job, struct fr_actor *actor, struct fr_tally *tally);

/* The same for a job that comes of @parent, and keeps to its actor, tally and mount. */
bool fr_queue_spawn(struct fr_job *job, const struct fr_job *parent);

/* The governor may admit more now.  Does not sleep. */
void fr_queue_kick(void);

/*
 * Cancels @user's work that has its root on @sb, or anywhere if NULL.  Returns whether
 * any of that is left, or a worker of @user's may hold a mount of @sb.  Does not sleep.
 */
bool fr_queue_vacate(const struct super_block *sb, int user);

/* Whether a worker holds @inode, which is only compared.  Neither sleeps. */
bool fr_queue_holds(const struct inode *inode);
bool fr_queue_is_idle(void);

/*
 * A job holds one path at a time.  It calls this before each step that may wait
 * there, and stops on an error.  A NULL @path announces a step into another mount.
 */
int fr_queue_may_wait(struct fr_job *job, const struct path *path);
/* The job has let go of its path. */
void fr_queue_leave(struct fr_job *job);

/* The job holds the data of @inode until it leaves.  If @alone, fails where another does. */
bool fr_queue_reserve(struct fr_job *job, const struct inode *inode, bool alone);

#endif
