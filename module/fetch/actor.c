// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/fs_struct.h>
#include <linux/ioprio.h>
#include <linux/kthread.h>
#include <linux/memcontrol.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "base/bounds.h"
#include "core/path.h"
#include "fetch/actor.h"
#include "fetch/fence.h"

/* Guards both below, and is taken in probe handlers. */
static DEFINE_SPINLOCK(lock);
static LIST_HEAD(actors);
static bool paused;

/* Without a class of its own, a worker's reads would rank by its nice value: above all. */
static int current_ioprio(void)
{
	const int ioprio = get_current_ioprio();

	if (IOPRIO_PRIO_CLASS(ioprio) != IOPRIO_CLASS_NONE)
		return ioprio;
	return IOPRIO_PRIO_VALUE(task_nice_ioclass(current), task_nice_ioprio(current));
}

/* An unmount raises its fence and then looks at the list, so one of us sees the other. */
static bool enlist(struct fr_actor *actor)
{
	bool allowed;

	rcu_read_lock();
	actor->sb = READ_ONCE(current->fs->root.dentry)->d_sb;
	actor->program = pid_nr(task_pgrp(current));
	rcu_read_unlock();
	spin_lock(&lock);
	allowed = !paused && !fr_is_fenced(actor->sb, actor->account.user);
	if (allowed)
		list_add(&actor->link, &actors);
	spin_unlock(&lock);
	return allowed;
}

struct fr_actor *fr_actor_capture(const struct cred *cred)
{
	struct fr_actor *actor = kzalloc(sizeof(*actor), GFP_NOWAIT | __GFP_NOWARN);

	if (!actor)
		return NULL;
	actor->memcg = get_mem_cgroup_from_mm(current->mm);
	actor->account = fr_account_of_current(actor->memcg);
	if (!enlist(actor)) {
		mem_cgroup_put(actor->memcg);
		kfree(actor);
		return NULL;
	}
	actor->born = jiffies;
	refcount_set(&actor->refs, 1);
	get_fs_root(current->fs, &actor->root);
	actor->cred = get_cred(cred);
#ifdef CONFIG_BLK_CGROUP
	actor->blkcg = task_get_css(current, io_cgrp_id);
#endif
	actor->ioprio = current_ioprio();
	actor->domain = fr_mix(fr_mix((unsigned long)actor->root.mnt, 0) ^
			       (unsigned long)actor->root.dentry, __kuid_val(actor->cred->fsuid));
	return actor;
}

struct fr_actor *fr_actor_get(struct fr_actor *actor)
{
	refcount_inc(&actor->refs);
	return actor;
}

void fr_actor_put(struct fr_actor *actor)
{
	might_sleep();
	if (!refcount_dec_and_test(&actor->refs))
		return;
#ifdef CONFIG_BLK_CGROUP
	css_put(actor->blkcg);
#endif
	mem_cgroup_put(actor->memcg);
	put_cred(actor->cred);
	put_cred(actor->mask);
	path_put(&actor->root);
	spin_lock(&lock);
	list_del(&actor->link);
	spin_unlock(&lock);
	kfree(actor);
}

static void adopt_cgroups(struct mem_cgroup *memcg, struct cgroup_subsys_state *blkcg)
{
	set_active_memcg(memcg);
#ifdef CONFIG_BLK_CGROUP
	kthread_associate_blkcg(blkcg);
#endif
}

/*
 * The user's identity under the kernel's own security label.  Under the program's,
 * a wrong guess would be logged as a denial against a program that did nothing.
 */
static const struct cred *make_mask(const struct cred *user)
{
	struct cred *mask = prepare_creds();

	if (!mask)
		return NULL;
	mask->uid = user->uid;
	mask->gid = user->gid;
	mask->euid = user->euid;
	mask->egid = user->egid;
	mask->fsuid = user->fsuid;
	mask->fsgid = user->fsgid;
	mask->cap_effective = user->cap_effective;
	set_groups(mask, user->group_info);
	put_user_ns(mask->user_ns);
	mask->user_ns = get_user_ns(user->user_ns);
	return mask;
}

const struct cred *fr_actor_enter(struct fr_actor *actor)
{
	const struct cred *mask = READ_ONCE(actor->mask);

	if (!mask) {
		mask = make_mask(actor->cred);
		if (cmpxchg(&actor->mask, NULL, mask))
			put_cred(mask);
		mask = READ_ONCE(actor->mask);
	}
	if (!mask)
		return NULL;
	set_task_ioprio(current, actor->ioprio);
	adopt_cgroups(actor->memcg, actor->blkcg);
	return override_creds(mask);
}

void fr_actor_leave(const struct cred *own)
{
	revert_creds(own);
	adopt_cgroups(NULL, NULL);
	set_task_ioprio(current, IOPRIO_DEFAULT);
}

bool fr_actor_is_stale(const struct fr_actor *actor)
{
	return READ_ONCE(actor->cancelled) || time_is_before_jiffies(actor->born + FR_DEADLINE);
}

bool fr_actors_cancel(const struct super_block *sb, int user)
{
	struct fr_actor *actor;
	bool found = false;

	spin_lock(&lock);
	list_for_each_entry(actor, &actors, link) {
		if ((sb && actor->sb != sb) || (user != FR_EVERYONE && actor->account.user != user))
			continue;
		WRITE_ONCE(actor->cancelled, true);
		found = true;
	}
	spin_unlock(&lock);
	return found;
}

void fr_actors_pause(bool pause)
{
	spin_lock(&lock);
	paused = pause;
	spin_unlock(&lock);
}
