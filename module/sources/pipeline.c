// SPDX-License-Identifier: GPL-2.0
/*
 * A first touch is an open of a file that has no pages in the cache, or whose
 * pages are there because we fetched them.  That needs no record of its own,
 * ages as the cache does, and makes a warm run cost one test for each open.
 *
 * First touches go to one work item, which owns the sources' state and so needs
 * no lock for it.  It takes a few microseconds over each, and storage far longer.
 */
#include <linux/llist.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/params.h"
#include "fetch/governor.h"
#include "fetch/ledger.h"
#include "fetch/queue.h"
#include "fs/policy.h"
#include "sources/listers.h"
#include "sources/loops.h"
#include "sources/model.h"
#include "sources/pipeline.h"

#define RECENT_BITS	12
/* A touch that waits this long for the sources shows that the CPUs are busy. */
#define BACKLOG		(HZ / 25)
/* So does a task that has waited this long for one, and for such a share of its life. */
#define CROWDED_NS	(10 * NSEC_PER_MSEC)
#define CROWDED_SHARE	5

struct fr_source *const fr_sources[] = {
	&fr_model_source,
	&fr_sibling_source,
	&fr_cousin_source,
	&fr_sweep_source,
	&fr_region_source,
	&fr_set_source,
	&fr_crawl_source,
	&fr_stream_source,
	NULL
};

struct event {
	struct llist_node link;
	struct fr_trigger trigger;
	char name[];
};

static LLIST_HEAD(events);

static struct fr_outlook choose_outlook(const struct fr_trigger *trigger, bool tight)
{
	struct fr_outlook base = trigger->loaded ? fr_model_outlook(&trigger->loaded->model) :
						   FR_PLAIN_OUTLOOK, fitted;
	u32 shortages = tight ? FR_SHORT_OF_MEMORY : 0;

	base.window = READ_ONCE(fr_params.window) ?: base.window;
	if (time_is_before_jiffies(trigger->actor->born + BACKLOG))
		shortages |= FR_SHORT_OF_CPU;
	fitted = fr_ledger_outlook(trigger->actor, base, shortages);
	return READ_ONCE(fr_params.adapt) ? fitted : base;
}

static void handle_touch(struct fr_trigger *trigger, const struct fr_model *model)
{
	fr_for_each_source(source)
		if (source->survey)
			source->survey(trigger);
	trigger->fresh = !trigger->served && fr_note_touch(trigger->notes, model, &trigger->touch);
	fr_for_each_source(source) {
		if (!source->touched)
			continue;
		fr_governor_touched(trigger->actor, &source->tally, &trigger->clock);
		source->touched(trigger);
	}
}

static void handle_miss(struct fr_trigger *trigger)
{
	fr_notes_open(trigger->notes, trigger->touch.domain);
	fr_for_each_source(source)
		if (source->missed)
			source->missed(trigger);
}

static void handle_listing(struct fr_trigger *trigger)
{
	fr_for_each_source(source) {
		if (!source->listed)
			continue;
		fr_governor_touched(trigger->actor, &source->tally, &trigger->clock);
		source->listed(trigger);
	}
}

static void handle(struct fr_trigger *trigger)
{
	static struct fr_notes notes;
	const struct fr_room room = fr_memory_of_cgroup(trigger->actor->memcg);
	const bool tight = fr_memory_is_tight(room);
	const struct fr_model *model;
	struct fr_job *undo;

	fr_ledger_audit(0);
	while (tight && READ_ONCE(fr_params.replace) && (undo = fr_ledger_give_up(trigger->actor)))
		fr_queue_submit(undo, trigger->actor, NULL);
	fr_loops_touched(trigger);

	/* Even lookups take memory, and a cgroup with none to spare would kill for them. */
	if (!room.pages) {
		fr_count(refused_budget);
		return;
	}

	/* Notes hold for one set of models. */
	trigger->touch.domain = fr_mix(trigger->actor->domain, trigger->stock->serial);
	if (trigger->is_dir) {
		handle_listing(trigger);
		return;
	}
	trigger->thrashing = fr_loops_is_thrashing(trigger->actor);
	trigger->no_siblings = trigger->thrashing;
	trigger->notes = &notes;
	trigger->loaded = fr_model_choose(trigger);
	model = trigger->loaded ? &trigger->loaded->model : NULL;
	trigger->outlook = choose_outlook(trigger, tight);
	if (trigger->miss.file)
		handle_miss(trigger);
	else
		handle_touch(trigger, model);
}

static void handle_all(struct work_struct *work)
{
	struct llist_node *batch = llist_reverse_order(llist_del_all(&events));
	struct event *event, *next;
	struct fr_stock stock;

	fr_stock_get(&stock, false);
	llist_for_each_entry_safe(event, next, batch, link) {
		struct fr_actor *actor = event->trigger.actor;

		event->trigger.stock = &stock;
		if (!fr_actor_is_stale(actor))
			handle(&event->trigger);
		else
			fr_count(opens_dropped);
		fr_quota_return(actor->account, FR_EVENTS);
		fr_actor_put(actor);
		kfree(event);
		cond_resched();
	}
	fr_stock_put(&stock);
}

static DECLARE_WORK(handler, handle_all);

static void trace_lineage(u64 lineage[FR_LINEAGE])
{
	const struct task_struct *task = current;

	rcu_read_lock();
	for (u32 i = 0; i < FR_LINEAGE && task->tgid; i++) {
		/* The start time tells a process from an earlier one with its number. */
		lineage[i] = task->group_leader->start_time << 22 | task->tgid;
		task = rcu_dereference(task->real_parent);
		if (!pid_alive(task))
			break;
	}
	rcu_read_unlock();
}

/* Its waits for storage leave no CPU idle, so a guess could only take time from it. */
static bool is_crowded(void)
{
	const struct fr_clock clock = fr_clock_of_current();

	return clock.queued > max_t(u64, clock.ran, CROWDED_NS) &&
	       clock.queued > div_u64(ktime_get_ns() - current->start_time, CROWDED_SHARE);
}

static bool enqueue(struct file *file, bool missed, const struct fr_miss *miss, u64 spent)
{
	const struct fr_account account = fr_account_of_current(NULL);
	const struct super_block *sb = d_real_inode(file->f_path.dentry)->i_sb;
	struct event *event;
	struct fr_name name;

	if (missed && is_crowded()) {
		fr_count(misses_crowded);
		return true;
	}
	name = fr_name_of_path(fr_user_path(file));
	if (!name.length || !fr_quota_take(account, FR_EVENTS))
		return false;
	event = kzalloc(struct_size(event, name, name.length), GFP_NOWAIT | __GFP_NOWARN);
	/* A task reads an overlay as its mounter. */
	if (event)
		event->trigger.actor = fr_actor_capture(miss ? current_real_cred() : current_cred());
	if (!event || !event->trigger.actor) {
		kfree(event);
		fr_quota_return(account, FR_EVENTS);
		return false;
	}

	memcpy(event->name, name.text, name.length);
	event->trigger.touch = (struct fr_touch){ .path = { event->name, name.length },
						  .now = jiffies_to_msecs(jiffies), .missed = missed };
	if (miss)
		event->trigger.miss = *miss;
	event->trigger.mount = file->f_path.mnt;
	event->trigger.is_dir = d_is_dir(file->f_path.dentry);
	event->trigger.spent = spent;
	event->trigger.clock = fr_clock_of_current();
	event->trigger.actor->device = fr_fs_device(sb);
	event->trigger.actor->depth = fr_fs_depth(sb);
	trace_lineage(event->trigger.touch.lineage);
	if (llist_add(&event->link, &events))
		queue_work(fr_workqueue, &handler);
	return true;
}

/*
 * A file that is opened and never read stays uncached.  Hear of it once a
 * second from each process.  Eviction leaves shadow entries, which tell a
 * file that really was read and has gone again.
 */
static bool is_repeat(const struct inode *inode)
{
	static u32 recent[1 << RECENT_BITS];
	const u64 hash = fr_mix(fr_mix((unsigned long)inode, current->tgid), jiffies / HZ);
	u32 *slot = &recent[hash >> (64 - RECENT_BITS)];

	if (!xa_empty(&inode->i_mapping->i_pages))
		return false;
	if (READ_ONCE(*slot) == (u32)hash)
		return true;
	WRITE_ONCE(*slot, (u32)hash);
	return false;
}

static bool is_miss(const struct file *file, struct inode *inode)
{
	return !inode->i_mapping->nrpages && i_size_read(inode) && !is_repeat(inode) &&
	       fr_fs_reads_ahead(inode) && fr_fs_allows(file_inode(file)->i_sb, FR_FS_GUESSES);
}

static void opened_dir(struct file *file)
{
	struct inode *inode = file_inode(file);
	bool waited;

	if (fr_lister_is_cold(inode->i_sb, &waited) && fr_fs_keeps_names(inode) &&
	    !enqueue(file, waited, NULL, 0))
		fr_count(opens_dropped);
}

void fr_pipeline_opened(struct file *file)
{
	struct inode *inode;
	bool fetched, cold;
	u64 spent;

	if (S_ISDIR(file_inode(file)->i_mode))
		opened_dir(file);
	if (!S_ISREG(file_inode(file)->i_mode))
		return;
	inode = d_real_inode(file->f_path.dentry);
	fetched = fr_ledger_claim(inode, file->f_mode & FMODE_WRITE);
	cold = fetched || (!(file->f_mode & FMODE_WRITE) && is_miss(file, inode));
	spent = fr_loops_opened(inode, cold);
	if (!cold)
		return;

	fr_count(first_touches);
	if (!enqueue(file, !fetched, NULL, spent))
		fr_count(opens_dropped);
}

/* Only its first read shows that a file which is open for writing will not just be overwritten. */
void fr_pipeline_missed(struct file *file, const struct fr_miss *miss)
{
	bool news = miss->writes && !miss->cached;

	fr_for_each_source(source)
		if (source->strayed)
			news |= source->strayed(miss);
	if (news)
		enqueue(file, true, miss, 0);
}

struct fr_window fr_pipeline_reached(const struct fr_marker *marker)
{
	struct fr_window window = {};

	fr_for_each_source(source)
		if (source->reached && !window.pages)
			window = source->reached(marker);
	fr_for_each_source(source)
		if (source->waited && marker->waited && !window.pages)
			source->waited(marker);
	return window;
}

int fr_pipeline_init(void)
{
	fr_for_each_source(source)
		if (source->init)
			source->init();
	return 0;
}

void fr_pipeline_exit(void)
{
	flush_work(&handler);
	fr_loops_exit();
	fr_for_each_source(source)
		if (source->exit)
			source->exit();
}
