// SPDX-License-Identifier: GPL-2.0
/*
 * A worker that takes a job starts one more worker if jobs remain, and only
 * one is starting at any time.  So workers multiply as fast as they block and
 * no faster, and a burst that never blocks costs two wake-ups.
 *
 * Purses take turns, and each user has a limit of workers, so one whose storage
 * is slow holds nobody else up.  A worker that waits on a dead server is sent SIGKILL,
 * which ends any wait on NFS, and later jobs keep out of that file system for a
 * while.  One that is stuck on a disk only stops counting against the limit.
 */
#include <linux/module.h>
#include <linux/mount.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/bounds.h"
#include "base/params.h"
#include "base/stats.h"
#include "core/budget.h"
#include "fetch/convoy.h"
#include "fetch/fence.h"
#include "fetch/governor.h"
#include "fetch/queue.h"
#include "fs/policy.h"

/**
 * struct share - one account's part of the queue
 * @line: the jobs that are no guesses, and so have no purse
 * @busy: how many workers run a job of this user's
 */
struct share {
	struct fr_line line;
	unsigned int busy;
};

/**
 * struct fr_worker - a slot for a running job
 * @work: drains the queue
 * @since: when it last made progress, in jiffies
 * @sb: where it holds a path; like the next two, only ever compared
 * @at: the inode of that path
 * @data: see fr_queue_reserve()
 * @roams: it may hold a mount of any file system, or one that another's unmount takes along
 * @user: for whom, or NULL between jobs
 * @group: in which cgroup
 * @task: itself, from its job's first step on a remote file system on
 */
struct fr_worker {
	struct work_struct work;
	unsigned long since;
	const struct super_block *sb;
	const struct inode *at;
	const struct inode *data;
	struct share *user;
	struct task_struct *task;
	u16 group;
	bool roams;
};

struct workqueue_struct *fr_workqueue;

static struct fr_worker workers[FR_MAX_WORKERS];

/* Guards all below, and is taken in probe handlers. */
static DEFINE_SPINLOCK(lock);
static DECLARE_BITMAP(running, FR_MAX_WORKERS);
static const struct fr_worker *starting;
static struct share users[FR_ACCOUNTS];
static LIST_HEAD(lines);	/* those that have any job */
static unsigned int busy;
static bool stopping;

static void reap(struct work_struct *work);
static DECLARE_DELAYED_WORK(reaper, reap);

static void reap_later(void)
{
	lockdep_assert_held(&lock);
	if (!stopping)
		queue_delayed_work(fr_workqueue, &reaper, FR_STUCK_AFTER / 2);
}

static bool is_stuck(const struct fr_worker *worker)
{
	return time_is_before_jiffies(READ_ONCE(worker->since) + FR_STUCK_AFTER);
}

static bool has_room(const struct share *user)
{
	const unsigned int limit = READ_ONCE(fr_params.workers);
	unsigned int slot, healthy = user->busy;

	if (!fr_fair_room(FR_MAX_WORKERS, busy, user->busy))
		return false;
	if (healthy >= limit)
		for_each_set_bit(slot, running, FR_MAX_WORKERS)
			healthy -= workers[slot].user == user && is_stuck(&workers[slot]);
	return healthy < limit;
}

static struct share *user_of(const struct fr_job *job)
{
	return &users[job->actor->account.user];
}

static bool is_empty(const struct fr_line *line)
{
	return list_empty(&line->jobs) && list_empty(&line->begun);
}

static bool is_useless(const struct fr_job *job)
{
	return fr_actor_is_stale(job->actor) || fr_governor_is_overdue(job);
}

/* The job that is to run next, and its line. */
static struct fr_job *next_in_line(struct fr_line **from)
{
	struct fr_line *line;

	lockdep_assert_held(&lock);
	list_for_each_entry(line, &lines, link) {
		const bool begun = list_empty(&line->jobs);
		struct fr_job *job = list_first_entry(begun ? &line->begun : &line->jobs,
						      struct fr_job, link);

		*from = line;
		if (has_room(user_of(job)) && (is_useless(job) || fr_governor_admits(job, begun)))
			return job;
	}
	return NULL;
}

static void start_worker(void)
{
	struct fr_line *line;
	unsigned int slot;

	lockdep_assert_held(&lock);
	if (starting || list_empty(&lines))
		return;
	slot = find_first_zero_bit(running, FR_MAX_WORKERS);
	if (slot >= FR_MAX_WORKERS || !next_in_line(&line)) {
		/* The workers that are under way may never come back, and credit comes with time. */
		reap_later();
		return;
	}
	set_bit(slot, running);
	starting = &workers[slot];
	queue_work(fr_workqueue, &workers[slot].work);
}

void fr_queue_kick(void)
{
	spin_lock(&lock);
	start_worker();
	spin_unlock(&lock);
}

static void take_job(struct fr_worker *worker, struct fr_job *job, struct fr_line *line,
		     struct fr_convoy *convoy)
{
	list_del(&job->link);
	fr_governor_start(job);
	fr_convoy_gather(convoy, job, &line->jobs);
	list_del(&line->link);
	if (!is_empty(line))
		list_add_tail(&line->link, &lines);
	WRITE_ONCE(worker->user, user_of(job));
	worker->user->busy++;
	busy++;
	job->worker = worker;
	WRITE_ONCE(worker->since, jiffies);
	WRITE_ONCE(worker->group, job->actor->account.group);
}

static struct fr_job *next_job(struct fr_worker *worker, struct fr_convoy *convoy)
{
	struct fr_line *line;
	struct fr_job *job;

	spin_lock(&lock);
	if (worker->user) {
		worker->user->busy--;
		busy--;
		WRITE_ONCE(worker->user, NULL);
	} else {
		starting = NULL;
	}
	job = next_in_line(&line);
	if (job)
		take_job(worker, job, line, convoy);
	else
		clear_bit(worker - workers, running);
	if (fr_queue_is_idle() && list_empty(&lines))
		cancel_delayed_work(&reaper);
	start_worker();
	spin_unlock(&lock);
	return job;
}

/* A stuck worker may only be throttled, and says nothing of other cgroups. */
static bool meets_stuck_worker(const struct fr_worker *self, const struct super_block *sb)
{
	unsigned int slot;

	for_each_set_bit(slot, running, FR_MAX_WORKERS) {
		const struct fr_worker *other = &workers[slot];

		if (READ_ONCE(other->sb) == sb && is_stuck(other) &&
		    READ_ONCE(other->user) == self->user && READ_ONCE(other->group) == self->group)
			return true;
	}
	return false;
}

/* Unloading waits for the workers; where that could take long, let it fail. */
static int go_remote(struct fr_worker *worker)
{
	if (!try_module_get(THIS_MODULE))
		return -ECANCELED;
	allow_kernel_signal(SIGKILL);
	spin_lock(&lock);
	worker->task = current;
	reap_later();
	spin_unlock(&lock);
	return 0;
}

static void come_home(struct fr_worker *worker)
{
	spin_lock(&lock);
	worker->task = NULL;
	spin_unlock(&lock);
	disallow_signal(SIGKILL);
	module_put(THIS_MODULE);
}

int fr_queue_may_wait(struct fr_job *job, const struct path *path)
{
	const struct super_block *sb = path ? path->dentry->d_sb : NULL;
	const bool roams = !path || path->mnt->mnt_flags & MNT_SHRINKABLE;
	struct fr_worker *worker = job->worker;
	const bool moved = path && worker->sb != sb;
	const u16 user = job->actor->account.user;

	WRITE_ONCE(worker->since, jiffies);
	if (path) {
		WRITE_ONCE(worker->at, d_inode(path->dentry));
		WRITE_ONCE(worker->sb, sb);
	}
	/* Pairs with fr_queue_vacate(), which must see the one or the other. */
	smp_store_release(&worker->roams, roams);
	if (fr_actor_is_stale(job->actor) || (roams && fr_is_fenced(NULL, user)))
		return -ECANCELED;
	if (fatal_signal_pending(current) || (sb && fr_is_fenced(sb, user)) ||
	    (moved && meets_stuck_worker(worker, sb)))
		return -ETIMEDOUT;
	return moved && !worker->task && fr_fs_allows(sb, FR_FS_REMOTE) ? go_remote(worker) : 0;
}

void fr_queue_leave(struct fr_job *job)
{
	struct fr_worker *worker = job->worker;

	/* Whoever sees these cleared relies on the references being gone. */
	smp_mb();
	WRITE_ONCE(worker->data, NULL);
	WRITE_ONCE(worker->at, NULL);
	WRITE_ONCE(worker->sb, NULL);
	WRITE_ONCE(worker->roams, false);
}

bool fr_queue_reserve(struct fr_job *job, const struct inode *inode, bool alone)
{
	unsigned int slot;
	bool taken = false;

	spin_lock(&lock);
	for_each_set_bit(slot, running, FR_MAX_WORKERS)
		taken |= alone && READ_ONCE(workers[slot].data) == inode;
	if (!taken)
		WRITE_ONCE(job->worker->data, inode);
	spin_unlock(&lock);
	return !taken;
}

bool fr_queue_is_idle(void)
{
	return bitmap_empty(running, FR_MAX_WORKERS);
}

bool fr_queue_holds(const struct inode *inode)
{
	unsigned int slot;

	for_each_set_bit(slot, running, FR_MAX_WORKERS)
		if (READ_ONCE(workers[slot].at) == inode || READ_ONCE(workers[slot].data) == inode)
			return true;
	return false;
}

bool fr_queue_vacate(const struct super_block *sb, int user)
{
	bool held = fr_actors_cancel(sb, user);
	unsigned int slot;

	spin_lock(&lock);
	if (held && !stopping)
		mod_delayed_work(fr_workqueue, &reaper, 0);
	for_each_set_bit(slot, running, FR_MAX_WORKERS) {
		const struct fr_worker *worker = &workers[slot];

		if (worker->user && (user == FR_EVERYONE || worker->user == &users[user]))
			/* Pairs with fr_queue_may_wait(). */
			held |= smp_load_acquire(&worker->roams) || (sb && READ_ONCE(worker->sb) == sb);
	}
	spin_unlock(&lock);
	return held;
}

static int why_dropped(const struct fr_job *job)
{
	return fr_governor_is_holding(job) ? -ETIME : -ECANCELED;
}

static int run(struct fr_job *job)
{
	const struct cred *own;
	int error;

	if (is_useless(job))
		return why_dropped(job);
	own = fr_actor_enter(job->actor);
	if (!own)
		return -ENOMEM;
	error = job->ops->run(job);
	fr_actor_leave(own);
	return error && fatal_signal_pending(current) ? -ETIMEDOUT : error;
}

static void retire(struct fr_job *job, int error)
{
	fr_count_refusal(error);
	if (job->ops->release)
		job->ops->release(job);
	fr_governor_leave(job);
	if (job->actor) {
		fr_quota_return(job->actor->account, FR_JOBS);
		fr_actor_put(job->actor);
	}
	kfree(job);
}

/* Only a guess can fail, and no probe submits those. */
static bool join_line(struct fr_job *job, bool begun)
{
	struct fr_line *line = job->tally ? fr_governor_enter(job) : &user_of(job)->line;

	if (!line)
		return false;
	spin_lock(&lock);
	if (is_empty(line))
		list_add_tail(&line->link, &lines);
	list_add_tail(&job->link, begun ? &line->begun : &line->jobs);
	start_worker();
	spin_unlock(&lock);
	return true;
}

static void run_alone(struct fr_job *job)
{
	const dev_t device = job->pass.device;
	int error = run(job);

	fr_governor_stop(job);
	if (error != -ERESTART)
		retire(job, error);
	else if (!join_line(job, job->pass.device == device && !job->pass.place))
		retire(job, -ENOBUFS);
}

/* The leader holds the purse, and its flight is that of all. */
static void run_convoy(struct fr_convoy *convoy, struct fr_job *leader)
{
	struct fr_job *job, *next;
	int error = 0;

	fr_convoy_begin(convoy);
	list_for_each_entry_safe(job, next, &convoy->jobs, link) {
		list_del(&job->link);
		job->worker = leader->worker;
		job->convoy = convoy;
		if (job == leader)
			error = run(job);
		else
			retire(job, run(job));
	}
	fr_convoy_land(convoy, leader);
	fr_governor_stop(leader);
	retire(leader, error);
}

static void drain(struct work_struct *work)
{
	struct fr_worker *worker = container_of(work, struct fr_worker, work);
	struct fr_convoy convoy = { LIST_HEAD_INIT(convoy.jobs) };
	struct fr_job *job;

	while ((job = next_job(worker, &convoy))) {
		if (list_empty(&convoy.jobs))
			run_alone(job);
		else
			run_convoy(&convoy, job);
		if (worker->task)
			come_home(worker);
		cond_resched();
	}
}

bool fr_queue_submit(struct fr_job *job, struct fr_actor *actor, struct fr_tally *tally)
{
	struct fr_account account = actor ? actor->account : fr_account_of_current(NULL);

	if (!job) {
		fr_count_refusal(-ENOMEM);
		return false;
	}
	job->tally = tally;
	if (fr_quota_take(account, FR_JOBS)) {
		job->actor = actor ? fr_actor_get(actor) : fr_actor_capture(current_cred());
		if (!job->actor)
			fr_quota_return(account, FR_JOBS);
	}
	if (job->actor)
		job->pass.device = job->actor->device;
	if (job->actor && join_line(job, false))
		return true;
	retire(job, -ENOBUFS);
	return false;
}

bool fr_queue_spawn(struct fr_job *job, const struct fr_job *parent)
{
	if (job)
		job->within = parent->within;
	return fr_queue_submit(job, parent->actor, parent->tally);
}

static void take_stale(struct list_head *jobs, struct list_head *stale)
{
	struct fr_job *job, *next;

	list_for_each_entry_safe(job, next, jobs, link)
		if (is_useless(job))
			list_move_tail(&job->link, stale);
}

static void recall_if_stuck(const struct fr_worker *worker)
{
	const struct super_block *sb = READ_ONCE(worker->sb);

	lockdep_assert_held(&lock);
	if (!worker->task)
		return;
	reap_later();
	if (!sb || !is_stuck(worker))
		return;
	fr_fence_raise(sb, FR_EVERYONE, 0);
	send_sig(SIGKILL, worker->task, 1);
}

/* Workers drop stale jobs too, and start each other, but all of them may be stuck. */
static void reap(struct work_struct *work)
{
	struct fr_line *line, *next_line;
	struct fr_job *job, *next;
	unsigned int slot;
	LIST_HEAD(stale);

	spin_lock(&lock);
	for_each_set_bit(slot, running, FR_MAX_WORKERS)
		recall_if_stuck(&workers[slot]);
	list_for_each_entry_safe(line, next_line, &lines, link) {
		take_stale(&line->jobs, &stale);
		take_stale(&line->begun, &stale);
		if (is_empty(line))
			list_del(&line->link);
	}
	start_worker();
	spin_unlock(&lock);

	list_for_each_entry_safe(job, next, &stale, link)
		retire(job, why_dropped(job));
}

int fr_queue_init(void)
{
	/*
	 * High priority, because the process that waits for us may well be
	 * using the CPU.  Not freezable, because a wait on FUSE is not.  The
	 * slots are the limit: the workqueue's own is split among NUMA nodes.
	 */
	fr_workqueue = alloc_workqueue("foreread", WQ_UNBOUND | WQ_HIGHPRI, WQ_MAX_ACTIVE);
	if (!fr_workqueue)
		return -ENOMEM;
	for (size_t i = 0; i < ARRAY_SIZE(workers); i++)
		INIT_WORK(&workers[i].work, drain);
	for (size_t i = 0; i < ARRAY_SIZE(users); i++) {
		INIT_LIST_HEAD(&users[i].line.jobs);
		INIT_LIST_HEAD(&users[i].line.begun);
	}
	return 0;
}

/*
 * The probes are gone, so only work that is already queued can add more.  A
 * workqueue does not wait for timers, so the reaper goes first; the last
 * worker to leave has room for every user, and leaves no job behind.
 */
void fr_queue_exit(void)
{
	fr_actors_cancel(NULL, FR_EVERYONE);
	spin_lock(&lock);
	stopping = true;
	spin_unlock(&lock);
	cancel_delayed_work_sync(&reaper);
	fr_queue_kick();
	destroy_workqueue(fr_workqueue);
	WARN_ON(fr_actors_cancel(NULL, FR_EVERYONE));
}
