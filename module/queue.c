// SPDX-License-Identifier: GPL-2.0
/*
 * A worker that takes a job starts one more worker if jobs remain, and only
 * one is starting at any time.  So workers multiply as fast as they block and
 * no faster, and a burst that never blocks costs two wake-ups.
 *
 * A dead server holds its workers for good.  Those stop counting against the
 * limit, and their user's later jobs keep out of that file system.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "bounds.h"
#include "params.h"
#include "queue.h"
#include "stats.h"
#include "walk.h"

/**
 * struct fr_worker - a slot for a running job
 * @work: drains the queue
 * @since: when it last made progress, in jiffies
 * @sb: where it may be waiting; only ever compared
 * @user: for whom
 * @pins_module: see fr_queue_may_wait()
 */
struct fr_worker {
	struct work_struct work;
	unsigned long since;
	const struct super_block *sb;
	u16 user;
	bool pins_module;
};

struct workqueue_struct *fr_workqueue;

static struct fr_worker workers[FR_MAX_WORKERS];

/* Guards the three below, and is taken in probe handlers. */
static DEFINE_SPINLOCK(lock);
static DECLARE_BITMAP(running, FR_MAX_WORKERS);
static const struct fr_worker *starting;
static LIST_HEAD(jobs);

static bool is_stuck(const struct fr_worker *worker)
{
	return time_is_before_jiffies(READ_ONCE(worker->since) + FR_STUCK_AFTER);
}

static void start_worker(void)
{
	unsigned int slot, healthy = 0;

	lockdep_assert_held(&lock);
	if (starting || list_empty(&jobs))
		return;
	for_each_set_bit(slot, running, FR_MAX_WORKERS)
		healthy += !is_stuck(&workers[slot]);
	slot = find_first_zero_bit(running, FR_MAX_WORKERS);
	if (healthy >= READ_ONCE(fr_params.workers) || slot >= FR_MAX_WORKERS)
		return;

	set_bit(slot, running);
	starting = &workers[slot];
	WRITE_ONCE(workers[slot].since, jiffies);
	queue_work(fr_workqueue, &workers[slot].work);
}

static struct fr_job *next_job(struct fr_worker *worker)
{
	struct fr_job *job;

	spin_lock(&lock);
	if (starting == worker)
		starting = NULL;
	job = list_first_entry_or_null(&jobs, struct fr_job, link);
	if (job) {
		list_del(&job->link);
		job->worker = worker;
		WRITE_ONCE(worker->since, jiffies);
		WRITE_ONCE(worker->user, job->actor->account.user);
		start_worker();
	} else {
		clear_bit(worker - workers, running);
	}
	spin_unlock(&lock);
	return job;
}

static bool meets_stuck_worker(const struct fr_worker *self, const struct super_block *sb)
{
	unsigned int slot, stuck = 0;

	for_each_set_bit(slot, running, FR_MAX_WORKERS) {
		const struct fr_worker *other = &workers[slot];

		if (other == self || !is_stuck(other) || READ_ONCE(other->user) != self->user)
			continue;
		if (READ_ONCE(other->sb) == sb || ++stuck >= FR_MAX_WORKERS / 2)
			return true;
	}
	return false;
}

int fr_queue_may_wait(struct fr_job *job, const struct super_block *sb)
{
	struct fr_worker *worker = job->worker;

	if (fr_actor_is_stale(job->actor))
		return -ECANCELED;
	WRITE_ONCE(worker->since, jiffies);
	if (worker->sb == sb)
		return 0;
	if (meets_stuck_worker(worker, sb))
		return -ETIMEDOUT;
	/* Unloading waits for the workers; where that could take for ever, let it fail. */
	if (!worker->pins_module && fr_fs_is_remote(sb)) {
		if (!try_module_get(THIS_MODULE))
			return -ECANCELED;
		worker->pins_module = true;
	}
	WRITE_ONCE(worker->sb, sb);
	return 0;
}

static int run(struct fr_job *job)
{
	const struct cred *own;
	struct path path;
	int error;

	if (fr_actor_is_stale(job->actor))
		return -ECANCELED;
	own = fr_actor_enter(job->actor);
	error = fr_walk(job, job->ops->parent ? fr_path_dir(job->name) : job->name, &path);
	if (!error) {
		error = job->ops->visit(job, &path);
		path_put(&path);
	}
	fr_actor_leave(own);
	return error;
}

static void retire(struct fr_job *job, int error)
{
	fr_count_refusal(error);
	if (job->ops->release)
		job->ops->release(job);
	if (job->actor) {
		fr_quota_return(job->actor->account, FR_JOBS);
		fr_actor_put(job->actor);
	}
	kfree(job);
}

static void drain(struct work_struct *work)
{
	struct fr_worker *worker = container_of(work, struct fr_worker, work);
	struct fr_job *job;

	while ((job = next_job(worker))) {
		retire(job, run(job));
		WRITE_ONCE(worker->sb, NULL);
		if (worker->pins_module)
			module_put(THIS_MODULE);
		worker->pins_module = false;
		cond_resched();
	}
}

bool fr_queue_submit(struct fr_job *job, struct fr_actor *actor)
{
	struct fr_account account = actor ? actor->account : fr_account_of_current(NULL);

	if (!job) {
		fr_count_refusal(-ENOMEM);
		return false;
	}
	if (fr_quota_take(account, FR_JOBS)) {
		job->actor = actor ? fr_actor_get(actor) : fr_actor_capture();
		if (!job->actor)
			fr_quota_return(account, FR_JOBS);
	}
	if (!job->actor) {
		retire(job, -ENOBUFS);
		return false;
	}

	spin_lock(&lock);
	list_add_tail(&job->link, &jobs);
	start_worker();
	spin_unlock(&lock);
	return true;
}

/* Workers drop stale jobs too, but all of them may be stuck. */
static void sweep(struct work_struct *work)
{
	struct fr_job *job, *next;
	LIST_HEAD(stale);

	spin_lock(&lock);
	list_for_each_entry_safe(job, next, &jobs, link)
		if (fr_actor_is_stale(job->actor))
			list_move_tail(&job->link, &stale);
	spin_unlock(&lock);

	list_for_each_entry_safe(job, next, &stale, link)
		retire(job, -ECANCELED);
}

static DECLARE_WORK(sweeper, sweep);

void fr_queue_cancel(void)
{
	fr_actors_cancel();
	queue_work(fr_workqueue, &sweeper);
}

int fr_queue_init(void)
{
	/*
	 * High priority, because the process that waits for us may well be
	 * using the CPU.  Not freezable, because a wait on FUSE is not.
	 */
	fr_workqueue = alloc_workqueue("foreread", WQ_UNBOUND | WQ_HIGHPRI, FR_MAX_WORKERS + 2);
	if (!fr_workqueue)
		return -ENOMEM;
	for (size_t i = 0; i < ARRAY_SIZE(workers); i++)
		INIT_WORK(&workers[i].work, drain);
	return 0;
}

/* The probes are gone, so only work that is already queued can add more. */
void fr_queue_exit(void)
{
	fr_actors_cancel();
	destroy_workqueue(fr_workqueue);
	WARN_ON(fr_actors_exist());
}
