// SPDX-License-Identifier: GPL-2.0
/*
 * An open says little: the program may read one page.  So an opened file is audited.
 * The kernel marks each page that is read or mapped, and we count the marks: soon
 * after the open, and then ever more rarely.  Most files are used up at once.
 */
#include <linux/hashtable.h>
#include <linux/rbtree.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "fetch/governor.h"
#include "fetch/ledger.h"
#include "fetch/queue.h"

/* A file expected in N first touches is overdue after 4 N + 64 of them. */
#define OVERDUE_FACTOR	4
#define OVERDUE_SLACK	64
/* How many of the oldest entries one look for an overdue one may pass over. */
#define OVERDUE_SEARCH	32
/* The least time between audits.  The part for each page keeps them to 2% of a CPU. */
#define AUDIT_NS	(50 * NSEC_PER_USEC)
#define AUDIT_PAGE_NS	(5 * NSEC_PER_USEC)
#define AUDIT_BACKOFF	4

#define BLOCKS(pages)	((u32)(pages) << (PAGE_SHIFT - FR_BLOCK_SHIFT))

/**
 * struct fr_entry - one fetched file
 * @by_key: in the table, until it is opened or expires
 * @by_age: in @oldest_first, likewise; later, in an auditor's own list
 * @by_time: in @audits, from its open on, unless it is being audited
 * @key: of its inode
 * @moved: when it was entered or opened, or last seen to be used while its job ran
 * @audit: when the next is due
 * @stage: FR_STAGE_FETCHED until it is opened or expires
 * @closed: its job has ended
 * @vague: see struct fr_guess
 * @writes: likewise
 * @grain: likewise
 * @sum: of its parts, with the first one's anchor
 * @used: how many of those pages programs have used
 * @trips: in how many they would have got those by themselves
 * @lookups: that came before it
 * @weight: in its user's score
 * @due: the user's count of touches at which it is overdue
 * @domain: of its actor
 * @account: likewise
 * @tally: of its source
 * @receipt: for its stake
 * @undo: see fr_ledger_open()
 * @rcu: for the table's readers
 * @nr_extents: the length of @extents
 * @extents: in pages
 */
struct fr_entry {
	struct hlist_node by_key;
	struct list_head by_age;
	struct rb_node by_time;
	unsigned long key;
	u64 moved;
	u64 audit;
	enum fr_stage stage;
	bool closed;
	bool vague;
	bool writes;
	u32 grain;
	struct fr_part sum;
	u32 used;
	u32 trips;
	struct fr_load lookups;
	u32 weight;
	u32 due;
	u64 domain;
	struct fr_account account;
	struct fr_tally *tally;
	struct fr_receipt receipt;
	struct fr_job *undo;
	struct rcu_head rcu;
	u32 nr_extents;
	struct fr_extent extents[];
};

/*
 * Guards all below and each entry, and is taken in probe handlers.  Every open looks
 * in the table, under RCU alone, so it shares no written cache line with others.
 * Only an audit frees an entry, and only a closed one.
 */
static DEFINE_SPINLOCK(lock);
static DEFINE_READ_MOSTLY_HASHTABLE(table, 13);
static LIST_HEAD(oldest_first);
static struct rb_root_cached audits = RB_ROOT_CACHED;
static unsigned long pending;
static bool stopping;
static struct {
	struct fr_score score;
	u32 touches;
} users[FR_ACCOUNTS];

static void tick(struct work_struct *work);
static DECLARE_DELAYED_WORK(ticker, tick);

static struct fr_entry *find(unsigned long key)
{
	struct fr_entry *entry;

	hash_for_each_possible_rcu(table, entry, by_key, key, lockdep_is_held(&lock))
		if (entry->key == key)
			return entry;
	return NULL;
}

static struct fr_entry *entry_at(const struct rb_node *node)
{
	return rb_entry_safe(node, struct fr_entry, by_time);
}

static bool is_sooner(struct rb_node *a, const struct rb_node *b)
{
	return entry_at(a)->audit < entry_at(b)->audit;
}

static void set_ticker(u64 now)
{
	const struct fr_entry *next = entry_at(rb_first_cached(&audits));
	const struct fr_entry *oldest = list_first_entry_or_null(&oldest_first, struct fr_entry, by_age);
	const u64 due = min(next ? next->audit : U64_MAX, oldest ? oldest->moved + FR_LIFETIME : U64_MAX);
	/* Triggers bring audits along, so haste is only for jobs that may be waiting for credit. */
	const unsigned long least = fr_quota_held(FR_JOBS) ? 1 : HZ / 10;

	lockdep_assert_held(&lock);
	if (stopping || due == U64_MAX)
		cancel_delayed_work(&ticker);
	else
		mod_delayed_work(fr_system_wq, &ticker, nsecs_to_jiffies(due - min(due, now)) + least);
}

/* Returns whether it is the next one. */
static bool plan_audit(struct fr_entry *entry, u64 now)
{
	lockdep_assert_held(&lock);
	entry->audit = now + max_t(u64, AUDIT_BACKOFF * (now - min(entry->moved, now)),
				   AUDIT_NS + entry->sum.span * AUDIT_PAGE_NS);
	return rb_add_cached(&entry->by_time, &audits, is_sooner);
}

static void start_audits(struct fr_entry *entry)
{
	entry->moved = ktime_get_ns();
	if (plan_audit(entry, entry->moved))
		set_ticker(entry->moved);
}

/* The file's fate is known, and an audit will tell that of its pages. */
static void decide(struct fr_entry *entry, enum fr_outcome outcome)
{
	lockdep_assert_held(&lock);
	hash_del_rcu(&entry->by_key);
	list_del(&entry->by_age);
	pending--;
	WRITE_ONCE(entry->stage, FR_STAGE_USED + outcome);
	fr_tally_add(entry->tally, entry->stage, 1, 0);
	fr_score_settled(&users[entry->account.user].score, entry->weight, outcome);
	start_audits(entry);
}

static u64 share_of(u64 whole, const struct fr_entry *entry, u32 used)
{
	return DIV_ROUND_UP_ULL(whole * used, max(entry->sum.pages, 1U));
}

static void note_use(struct fr_entry *entry, u32 used, u32 runs)
{
	const u32 news = used - entry->used;
	const bool first = !entry->used, late = entry->stage == FR_STAGE_LATE;
	const struct fr_load lookups = first ? entry->lookups : (struct fr_load){};
	const struct fr_load load = { share_of(entry->sum.requests, entry, used) -
				      share_of(entry->sum.requests, entry, entry->used) +
				      lookups.requests, BLOCKS(news) };
	const u32 all_trips = max3(entry->trips, runs, entry->grain ? BLOCKS(used) / entry->grain : 0);
	const u32 trips = all_trips - entry->trips;
	const u64 refund = div_u64(entry->sum.cost * news, entry->sum.pages - entry->used);

	lockdep_assert_held(&lock);
	atomic64_add(refund + fr_governor_used(entry->receipt, load, lookups.blocks, first && late,
					       trips - min(trips, load.requests)), &entry->tally->saved);
	if (entry->vague)
		fr_governor_tasted(entry->receipt, BLOCKS(entry->sum.pages), BLOCKS(used));
	fr_tally_add(entry->tally, late ? FR_STAGE_LATE : FR_STAGE_USED, 0, news);
	fr_budget_return(entry->account, news);
	entry->sum.cost -= refund;
	entry->used = used;
	entry->trips = all_trips;
}

static void settle(struct fr_entry *entry)
{
	const u32 wasted = entry->sum.pages - entry->used;

	fr_tally_add(entry->tally, FR_STAGE_WASTED, 0, wasted);
	fr_budget_return(entry->account, wasted);
	fr_quota_return(entry->account, FR_ENTRIES);
	kfree(entry->undo);
	kfree_rcu(entry, rcu);
}

/* Of the pages that were unused when we came, some are not ours, and get their share of the marks. */
static long count_used(const struct fr_entry *entry, struct fr_part sum, u32 *runs)
{
	const u32 unused = max3(sum.span - sum.marked, sum.pages, 1U);
	struct fr_use use = {};

	for (const struct fr_extent *extent = entry->extents; sum.span; extent++) {
		const u32 count = min(extent->count, sum.span);

		if (!fr_folios_count_used(sum.anchor, entry->key, extent->first,
					  (pgoff_t)extent->first + count - 1, &use))
			return -ENOENT;
		sum.span -= count;
	}
	*runs = div_u64((u64)(use.runs - min(sum.marked, use.runs)) * sum.pages, unused);
	return div_u64((u64)(use.pages - min(sum.marked, use.pages)) * sum.pages, unused);
}

/* @entry is in no tree meanwhile, so nobody else audits it. */
static void audit(struct fr_entry *entry, u64 now)
{
	const struct fr_part sum = entry->sum;
	const bool closed = entry->closed;
	u32 runs = 0;
	long used;

	spin_unlock(&lock);
	used = count_used(entry, sum, &runs);
	cond_resched();
	spin_lock(&lock);
	/* A page that was evicted a short while ago comes back marked, so ask for an open too. */
	if (used > (long)entry->used && entry->stage != FR_STAGE_WASTED) {
		note_use(entry, used, runs);
		entry->moved = closed ? entry->moved : now;
	}
	if (closed && (used < 0 || entry->used == sum.pages || entry->stage == FR_STAGE_WASTED ||
		       now > entry->moved + FR_USE_LIFETIME || stopping))
		settle(entry);
	else
		plan_audit(entry, now);
}

void fr_ledger_audit(u64 lead)
{
	const u64 now = ktime_get_ns();
	struct fr_entry *entry;
	LIST_HEAD(due);
	bool any;

	spin_lock(&lock);
	while ((entry = entry_at(rb_first_cached(&audits))) && entry->audit <= now + lead) {
		rb_erase_cached(&entry->by_time, &audits);
		list_add_tail(&entry->by_age, &due);
	}
	any = !list_empty(&due);
	while ((entry = list_first_entry_or_null(&due, struct fr_entry, by_age))) {
		list_del(&entry->by_age);
		audit(entry, now);
	}
	if (any)
		set_ticker(now);
	spin_unlock(&lock);
	if (any)
		fr_queue_kick();
}

static void expire(u64 before)
{
	struct fr_entry *entry;

	spin_lock(&lock);
	while ((entry = list_first_entry_or_null(&oldest_first, struct fr_entry, by_age)) &&
	       entry->moved <= before)
		decide(entry, FR_WASTED);
	spin_unlock(&lock);
}

static void tick(struct work_struct *work)
{
	const u64 now = ktime_get_ns();

	expire(now - min_t(u64, now, FR_LIFETIME));
	fr_ledger_audit(0);
	spin_lock(&lock);
	set_ticker(now);
	spin_unlock(&lock);
}

static int insert(struct fr_entry *entry, const struct inode *inode, u32 distance)
{
	struct fr_entry *old = find(entry->key);

	lockdep_assert_held(&lock);
	/* It was fetched before, which counts unless its pages have gone again. */
	if (old && inode->i_mapping->nrpages)
		return -EALREADY;
	if (old)
		decide(old, FR_WASTED);
	if (!fr_quota_take(entry->account, FR_ENTRIES))
		return -EDQUOT;

	entry->moved = ktime_get_ns();
	entry->due = users[entry->account.user].touches + distance * OVERDUE_FACTOR + OVERDUE_SLACK;
	fr_score_fetched(&users[entry->account.user].score, entry->weight);
	hash_add_rcu(table, &entry->by_key, entry->key);
	list_add_tail(&entry->by_age, &oldest_first);
	pending++;
	fr_tally_add(entry->tally, FR_STAGE_FETCHED, 1, 0);
	if (pending == 1)
		set_ticker(entry->moved);
	return 0;
}

/* The program has its file open, so only the pages are in doubt, and it counts as no file. */
static int insert_opened(struct fr_entry *entry)
{
	lockdep_assert_held(&lock);
	if (!fr_quota_take(entry->account, FR_ENTRIES))
		return -EDQUOT;
	entry->stage = FR_STAGE_USED;
	start_audits(entry);
	return 0;
}

struct fr_entry *fr_ledger_open(struct fr_job *job, const struct inode *inode,
				const struct fr_guess *guess, struct fr_job *undo)
{
	struct fr_entry *entry = kzalloc(struct_size(entry, extents, guess->nr_extents),
					 GFP_NOWAIT | __GFP_NOWARN);
	int error = -ENOMEM;

	if (entry) {
		entry->key = fr_inode_key(inode);
		entry->vague = guess->vague;
		entry->writes = guess->writes;
		entry->grain = guess->grain;
		entry->weight = guess->blocks;
		entry->account = job->actor->account;
		entry->domain = job->actor->domain;
		entry->tally = job->tally;
		entry->receipt = fr_governor_found(job, &entry->lookups);
		entry->undo = undo;
		entry->nr_extents = guess->nr_extents;
		memcpy(entry->extents, guess->extents, flex_array_size(entry, extents, guess->nr_extents));
		spin_lock(&lock);
		error = guess->file ? insert_opened(entry) : insert(entry, inode, guess->distance);
		spin_unlock(&lock);
	}
	if (!error)
		return entry;
	kfree(undo);
	kfree(entry);
	return ERR_PTR(error);
}

void fr_ledger_add(struct fr_entry *entry, const struct fr_part *part)
{
	spin_lock(&lock);
	entry->sum.span += part->span;
	entry->sum.marked += part->marked;
	entry->sum.pages += part->pages;
	entry->sum.requests += part->requests;
	entry->sum.cost += part->cost;
	if (!entry->sum.anchor.mapping)
		entry->sum.anchor = part->anchor;
	fr_tally_add(entry->tally, FR_STAGE_FETCHED, 0, part->pages);
	atomic64_sub(part->cost, &entry->tally->saved);
	spin_unlock(&lock);
}

void fr_ledger_close(struct fr_entry *entry)
{
	spin_lock(&lock);
	entry->closed = true;
	spin_unlock(&lock);
}

bool fr_ledger_is_of(const struct fr_entry *entry, const struct inode *inode)
{
	return entry->key == fr_inode_key(inode);
}

bool fr_ledger_is_claimed(const struct fr_entry *entry)
{
	const enum fr_stage stage = READ_ONCE(entry->stage);

	return stage == FR_STAGE_USED || stage == FR_STAGE_LATE;
}

bool fr_ledger_is_shared(const struct fr_entry *entry)
{
	return READ_ONCE(entry->writes);
}

static enum fr_outcome judge(const struct fr_entry *entry, struct inode *inode)
{
	if (fr_folio_is_ready(inode->i_mapping, entry->extents[0].first))
		return FR_USED;
	if (!inode->i_mapping->nrpages && READ_ONCE(entry->closed))
		return FR_WASTED;	/* evicted before its time came */
	return FR_LATE;
}

bool fr_ledger_claim(struct inode *inode, bool writes)
{
	enum fr_outcome outcome = FR_WASTED;
	struct fr_entry *entry;

	rcu_read_lock();
	entry = find(fr_inode_key(inode));
	if (entry) {
		outcome = judge(entry, inode);
		WRITE_ONCE(entry->writes, writes);
		spin_lock(&lock);
		if (hash_hashed(&entry->by_key))
			decide(entry, outcome);
		spin_unlock(&lock);
	}
	rcu_read_unlock();
	return outcome != FR_WASTED;
}

unsigned long fr_ledger_pending(void)
{
	return READ_ONCE(pending);
}

struct fr_outlook fr_ledger_outlook(const struct fr_actor *actor, struct fr_outlook base,
				    u32 shortages)
{
	spin_lock(&lock);
	users[actor->account.user].touches++;
	base = fr_score_outlook(&users[actor->account.user].score, base, shortages,
				jiffies_to_msecs(jiffies));
	spin_unlock(&lock);
	return base;
}

struct fr_job *fr_ledger_give_up(const struct fr_actor *actor)
{
	struct fr_job *undo = NULL;
	struct fr_entry *entry;
	u32 passed = 0;

	spin_lock(&lock);
	list_for_each_entry(entry, &oldest_first, by_age) {
		if (entry->undo && entry->domain == actor->domain &&
		    (s32)(users[entry->account.user].touches - entry->due) > 0) {
			swap(undo, entry->undo);
			decide(entry, FR_WASTED);
			break;
		}
		if (++passed == OVERDUE_SEARCH)
			break;
	}
	spin_unlock(&lock);
	return undo;
}

/* No probe or worker is left to add or claim, so every entry is closed. */
void fr_ledger_exit(void)
{
	spin_lock(&lock);
	stopping = true;
	spin_unlock(&lock);
	cancel_delayed_work_sync(&ticker);
	expire(U64_MAX);
	fr_ledger_audit(S64_MAX);
}
