/* SPDX-License-Identifier: GPL-2.0 */
/* What a worker needs in order to act as the process that triggered it. */
#ifndef FR_ACTOR_H
#define FR_ACTOR_H

#include <linux/path.h>
#include <linux/refcount.h>

#include "base/quota.h"

/**
 * struct fr_actor - a process's standing at one open
 * @link: among all actors
 * @refs: the event or job that made it, and each job that came of that
 * @root: pins its mount, so an actor must not live long; see hooks/unmount.c
 * @sb: of @root; only ever compared
 * @cred: the process's
 * @mask: the same for lookups and opens, once a worker has made it
 * @memcg: pays for the pages
 * @blkcg: pays for the reads
 * @ioprio: of the reads
 * @account: pays for the queue and the budget
 * @domain: equal among actors with one root and one user
 * @program: its process group, which stands for one command
 * @device: of the file that it opened; for the capturer to set
 * @depth: of its queue
 * @born: in jiffies
 * @cancelled: its work is to be dropped
 */
struct fr_actor {
	struct list_head link;
	refcount_t refs;
	struct path root;
	const struct super_block *sb;
	const struct cred *cred;
	const struct cred *mask;
	struct mem_cgroup *memcg;
	struct cgroup_subsys_state *blkcg;
	int ioprio;
	struct fr_account account;
	u64 domain;
	pid_t program;
	dev_t device;
	u32 depth;
	unsigned long born;
	bool cancelled;
};

/* Does not sleep, but putting does: have a place to queue the actor first. */
struct fr_actor *fr_actor_capture(const struct cred *cred);
struct fr_actor *fr_actor_get(struct fr_actor *actor);
void fr_actor_put(struct fr_actor *actor);

/* For workers.  Pass what the first returns, unless it is NULL, to the second. */
const struct cred *fr_actor_enter(struct fr_actor *actor);
void fr_actor_leave(const struct cred *own);

/* Whether work for @actor should be dropped: it is old, or was cancelled. */
bool fr_actor_is_stale(const struct fr_actor *actor);

/* Cancels @user's actors whose root is on @sb, or anywhere if NULL.  Returns whether any live. */
bool fr_actors_cancel(const struct super_block *sb, int user);
/* While paused, none can be captured. */
void fr_actors_pause(bool pause);

#endif
