// SPDX-License-Identifier: GPL-2.0
/*
 * Both tables are set-associative, and a new key takes the slot of its set that has
 * been idle longest.  Losing one costs what it had learned.  A job holds its purse,
 * and a purse that is held holds its lane.
 */
#include <linux/blk_types.h>
#include <linux/cgroup.h>
#include <linux/sched/stat.h>
#include <linux/seq_file.h>
#include <linux/task_io_accounting_ops.h>

#include "base/bounds.h"
#include "core/credit.h"
#include "fetch/governor.h"
#include "fetch/limits.h"

/* What a job is taken to need until it has found its file. */
#define TICKET ((struct fr_load){ 1, 1 })
/* A guess for N first touches ahead is dropped if it has not started after 2 N + 8. */
#define OVERDUE_FACTOR	2
#define OVERDUE_SLACK	8
#define CROWDED		256

struct slot {
	u64 key;
	unsigned long used;
	u32 holders;
};

struct lane {
	struct slot slot;
	dev_t device;
	u64 cgroup;
	unsigned long checked;	/* when its cgroup's limits were last read */
	struct fr_lane state;
	struct fr_credit commons[FR_LANE_USERS];
};

/**
 * struct fr_purse - one source's standing with one program on one lane
 * @slot: in the table
 * @line: its jobs
 * @lane: which may be another's, unless the purse is held
 * @lane_key: tells
 * @credit: the core's state
 * @common: the sum of its user's, in @lane
 * @lookups: what walks have read since a file was last found
 * @broke: when it last had no credit, in jiffies
 * @touches: the program's first touches
 * @clock: of the task that made the last of them
 * @touched: when
 * @crowding: the share of its time that the program waits for a CPU, of CROWDED
 */
struct fr_purse {
	struct slot slot;
	struct fr_line line;
	struct lane *lane;
	u64 lane_key;
	struct fr_credit credit;
	struct fr_credit *common;
	struct fr_load lookups;
	unsigned long broke;
	u32 touches;
	struct fr_clock clock;
	u64 touched;
	u32 crowding;
};

/* Guards both tables.  It is taken in probe handlers, and inside the queue's and the ledger's. */
static DEFINE_SPINLOCK(lock);
static struct lane lanes[FR_LANE_SETS][FR_WAYS];
static struct fr_purse purses[FR_PURSE_SETS][FR_WAYS];

/* The member of @set that has @key, or else the one to replace, or NULL. */
static void *choose(void *set, size_t size, u64 key)
{
	struct slot *idle = NULL;

	lockdep_assert_held(&lock);
	for (size_t way = 0; way < FR_WAYS; way++) {
		struct slot *slot = set + way * size;

		if (slot->key == key)
			return slot;
		if (!slot->holders &&
		    (!idle || !slot->key || (idle->key && time_before(slot->used, idle->used))))
			idle = slot;
	}
	return idle;
}

static struct lane *find_lane(const struct fr_actor *actor, dev_t device)
{
	const u64 cgroup = actor->blkcg && actor->blkcg->parent ? cgroup_id(actor->blkcg->cgroup) : 0;
	const u64 key = fr_mix(fr_mix(device, 0), cgroup) | 1;
	struct lane *lane = choose(lanes[(key >> 32) % FR_LANE_SETS], sizeof(*lane), key);

	if (!lane)
		return NULL;
	if (lane->slot.key != key) {
		*lane = (struct lane){ .slot.key = key, .device = device, .cgroup = cgroup };
		fr_lane_init(&lane->state);
	}
	if (device == actor->device && lane->state.depth != actor->depth)
		fr_lane_limit(&lane->state, lane->state.limit, actor->depth);
	lane->slot.used = jiffies;
	return lane;
}

static struct fr_purse *find_purse(const struct fr_actor *actor, const struct fr_tally *tally,
				   dev_t device)
{
	struct lane *lane = find_lane(actor, device);
	const u64 user = fr_mix(actor->account.user, 0);
	struct fr_purse *purse;
	u64 key;

	if (!lane)
		return NULL;
	key = fr_mix(fr_mix(lane->slot.key ^ user, (unsigned long)tally), actor->program) | 1;
	purse = choose(purses[((user >> 32) + (key >> 32) % FR_PURSE_SETS_EACH) % FR_PURSE_SETS],
		       sizeof(*purse), key);
	if (!purse)
		return NULL;
	if (purse->slot.key != key) {
		*purse = (struct fr_purse){ .slot.key = key, .credit.faded = ktime_get_ns() };
		INIT_LIST_HEAD(&purse->line.jobs);
		INIT_LIST_HEAD(&purse->line.begun);
	}
	purse->lane = lane;
	purse->common = &lane->commons[actor->account.user % FR_LANE_USERS];
	purse->lane_key = lane->slot.key;
	purse->slot.used = jiffies;
	return purse;
}

static u64 time_queued(void)
{
#ifdef CONFIG_SCHED_INFO
	return current->sched_info.run_delay;
#else
	return 0;
#endif
}

struct fr_clock fr_clock_of_current(void)
{
	return (struct fr_clock){ current->pid, current->se.sum_exec_runtime,
				  single_task_running() ? 0 : time_queued() };
}

static void note_touch(struct fr_purse *purse, const struct fr_clock *clock)
{
	const u64 now = ktime_get_ns(), ran = clock->ran;
	const bool same = clock->task == purse->clock.task;

	WRITE_ONCE(purse->touches, purse->touches + 1);
	/* Of another task, count only what could have been done since the last touch. */
	if (same || ran < now - purse->touched)
		fr_credit_ran(&purse->credit, ran - (same ? min(purse->clock.ran, ran) : 0));
	purse->crowding = (3 * purse->crowding +
			   div64_u64(clock->queued, (ran + clock->queued) / CROWDED + 1)) / 4;
	purse->clock = *clock;
	purse->touched = now;
}

void fr_governor_touched(const struct fr_actor *actor, const struct fr_tally *tally,
			 const struct fr_clock *clock)
{
	struct fr_purse *purse;

	spin_lock(&lock);
	purse = find_purse(actor, tally, actor->device);
	if (purse)
		note_touch(purse, clock);
	spin_unlock(&lock);
}

/* The job holds @lane. */
static void check_limits(const struct fr_job *job, struct lane *lane)
{
	const unsigned long checked = READ_ONCE(lane->checked);
	struct fr_price limit;

	if (!lane->cgroup || !MAJOR(lane->device) || (checked && jiffies - checked < HZ))
		return;
	WRITE_ONCE(lane->checked, jiffies);
	limit = fr_limits_price(job->actor->blkcg, lane->device);
	spin_lock(&lock);
	fr_lane_limit(&lane->state, limit, lane->state.depth);
	spin_unlock(&lock);
}

struct fr_line *fr_governor_enter(struct fr_job *job)
{
	struct fr_purse *purse;

	fr_governor_leave(job);
	spin_lock(&lock);
	purse = find_purse(job->actor, job->tally, job->pass.device);
	if (purse) {
		purse->slot.holders++;
		purse->lane->slot.holders++;
		job->pass.due = purse->touches + OVERDUE_FACTOR * job->pass.distance + OVERDUE_SLACK;
	}
	spin_unlock(&lock);
	job->pass.purse = purse;
	if (!purse)
		return NULL;
	check_limits(job, purse->lane);
	return &purse->line;
}

void fr_governor_leave(struct fr_job *job)
{
	struct fr_purse *purse = job->pass.purse;

	if (!purse)
		return;
	spin_lock(&lock);
	purse->slot.holders--;
	purse->lane->slot.holders--;
	job->pass.purse = NULL;
	spin_unlock(&lock);
}

static void stake(struct fr_purse *purse, struct fr_load load)
{
	fr_credit_stake(&purse->credit, load);
	fr_credit_stake(purse->common, load);
}

static void release(struct fr_purse *purse, struct fr_load load)
{
	fr_credit_release(&purse->credit, load);
	fr_credit_release(purse->common, load);
}

void fr_governor_foreseen(const struct fr_actor *actor, const struct fr_tally *tally)
{
	struct fr_purse *purse;

	spin_lock(&lock);
	purse = find_purse(actor, tally, actor->device);
	if (purse)
		purse->common->earned += fr_credit_foreseen(&purse->credit, &purse->lane->state);
	spin_unlock(&lock);
}

struct fr_lane fr_governor_quote(const struct fr_actor *actor)
{
	const struct lane *lane;
	struct fr_lane quote;

	spin_lock(&lock);
	lane = find_lane(actor, actor->device);
	if (lane)
		quote = lane->state;
	else
		fr_lane_init(&quote);
	spin_unlock(&lock);
	return quote;
}

bool fr_governor_buys(const struct fr_actor *actor, const struct fr_tally *tally,
		      struct fr_rent *rent, struct fr_load rest)
{
	const u64 lent = rent->lent;
	struct fr_purse *purse;
	bool buys = false;

	spin_lock(&lock);
	purse = find_purse(actor, tally, actor->device);
	if (purse) {
		/* A loan must not fade for the time before it. */
		fr_credit_fade(&purse->credit, ktime_get_ns());
		fr_credit_fade(purse->common, ktime_get_ns());
		buys = fr_rent_or_buy(rent, &purse->credit, &purse->lane->state, rest);
		purse->common->earned += rent->lent - lent;
	}
	spin_unlock(&lock);
	return buys;
}

static struct fr_lane *lane_of(const struct fr_job *job)
{
	lockdep_assert_held(&lock);
	return &job->pass.purse->lane->state;
}

static void set_flying(struct fr_job *job, struct fr_load load)
{
	struct fr_lane *lane = lane_of(job);

	lane->flying = fr_load_less(lane->flying, job->pass.flying);
	job->pass.alone = !lane->flying.requests;
	lane->flying = fr_load_add(lane->flying, load);
	job->pass.flying = load;
}

static s64 room_for(const struct fr_job *job)
{
	const struct fr_lane *lane = lane_of(job);

	return fr_lane_window(lane) - fr_cost(lane->price, fr_load_less(lane->flying, job->pass.flying));
}

static s64 credit_for(struct fr_job *job, bool spare)
{
	struct fr_purse *purse = job->pass.purse;
	const u64 now = ktime_get_ns();
	s64 left = fr_credit_left(&purse->credit, lane_of(job), now) -
		   (spare ? fr_credit_reserve(&purse->credit) : 0);

	left = min(left, fr_credit_left_in_common(purse->common, lane_of(job), now));
	if (left <= (s64)fr_lane_deposit(lane_of(job)))
		WRITE_ONCE(purse->broke, jiffies);
	return left;
}

/* A job with no distance goes only where the program has been. */
static s64 deposit_for(const struct fr_job *job, bool begun)
{
	return job->pass.distance && !begun ? fr_lane_deposit(lane_of(job)) : 0;
}

bool fr_governor_admits(struct fr_job *job, bool begun)
{
	bool admitted;

	if (!job->pass.purse)
		return true;
	spin_lock(&lock);
	admitted = room_for(job) > 0 && credit_for(job, begun) > deposit_for(job, begun);
	spin_unlock(&lock);
	return admitted;
}

bool fr_governor_is_holding(const struct fr_job *job)
{
	return job->pass.purse && jiffies - READ_ONCE(job->pass.purse->broke) < FR_DEADLINE;
}

/* Once a program has gone past a guess, that was wrong or comes too late. */
bool fr_governor_is_overdue(const struct fr_job *job)
{
	const struct fr_pass *pass = &job->pass;

	return pass->purse && pass->distance && (s32)(READ_ONCE(pass->purse->touches) - pass->due) > 0;
}

static struct fr_meter read_meter(void)
{
	return (struct fr_meter){ ktime_get_ns(), current->se.sum_exec_runtime + time_queued(),
				  current->nvcsw, task_io_get_inblock(current) };
}

void fr_governor_start(struct fr_job *job)
{
	if (!job->pass.purse)
		return;
	job->pass.meter = read_meter();
	spin_lock(&lock);
	set_flying(job, TICKET);
	stake(job->pass.purse, TICKET);
	job->pass.walking = true;
	spin_unlock(&lock);
}

/* A worker also sleeps on blocks that another is reading, so it pays only for its own. */
static void end_walk(struct fr_job *job)
{
	const struct fr_meter *before = &job->pass.meter, after = read_meter();
	const u32 blocks = (after.sectors - before->sectors) >> (FR_BLOCK_SHIFT - SECTOR_SHIFT);
	const u32 sleeps = after.sleeps - before->sleeps;
	/* Where blocks are not counted, a job that does nothing but walk pays for each sleep. */
	const bool by_blocks = MAJOR(job->pass.device) &&
			       (IS_ENABLED(CONFIG_TASK_IO_ACCOUNTING) || !job->ops->times_lane);
	const struct fr_load load = { by_blocks ? min(sleeps, blocks) : sleeps, blocks };
	struct fr_purse *purse = job->pass.purse;

	lockdep_assert_held(&lock);
	if (!job->pass.walking)
		return;
	job->pass.walking = false;
	if (load.requests && (MAJOR(job->pass.device) || job->ops->times_lane))
		fr_lane_learn(lane_of(job), &(struct fr_flight){ load, before->now, after.now,
								 after.busy - before->busy, sleeps,
								 job->ops->times_lane && sleeps == load.requests });
	stake(purse, lane_of(job)->limit.request ? (struct fr_load){ blocks, blocks } : load);
	release(purse, TICKET);
	purse->lookups = fr_load_add(purse->lookups, load);
}

void fr_governor_stop(struct fr_job *job)
{
	if (!job->pass.purse)
		return;
	spin_lock(&lock);
	end_walk(job);
	set_flying(job, (struct fr_load){});
	spin_unlock(&lock);
}

u32 fr_governor_head(const struct fr_job *job, u64 size)
{
	u32 head;

	spin_lock(&lock);
	head = fr_credit_head(&job->pass.purse->credit, size);
	spin_unlock(&lock);
	return head;
}

struct fr_price fr_governor_price(const struct fr_job *job)
{
	struct fr_price price;

	spin_lock(&lock);
	price = lane_of(job)->price;
	spin_unlock(&lock);
	return price;
}

bool fr_governor_favours_merging(const struct fr_job *job)
{
	bool favours;

	spin_lock(&lock);
	favours = fr_lane_favours_merging(lane_of(job));
	spin_unlock(&lock);
	return favours;
}

bool fr_governor_pays(const struct fr_job *job, struct fr_load load, s32 logit)
{
	bool pays;

	spin_lock(&lock);
	pays = fr_lane_pays(lane_of(job), load, logit);
	spin_unlock(&lock);
	return pays;
}

/* Nothing shows whether a lookup was used, so it shares the fate of the next file. */
struct fr_receipt fr_governor_found(struct fr_job *job, struct fr_load *lookups)
{
	struct fr_purse *purse = job->pass.purse;

	spin_lock(&lock);
	end_walk(job);
	*lookups = purse->lookups;
	purse->lookups = (struct fr_load){};
	spin_unlock(&lock);
	return (struct fr_receipt){ purse, purse->slot.key };
}

/* A job that has just been admitted always gets one flight.  None gets the whole window. */
bool fr_governor_grant(struct fr_job *job, bool begun, bool opened, struct fr_grant *grant)
{
	s64 time, credit;

	spin_lock(&lock);
	end_walk(job);
	credit = credit_for(job, begun && !opened);
	time = min3(room_for(job), credit, (s64)(fr_lane_window(lane_of(job)) * 3 / 4));
	*grant = (struct fr_grant){ max(time, 0LL), max(credit, 0LL), lane_of(job)->price };
	spin_unlock(&lock);
	return time > 0 || !begun;
}

void fr_governor_send(struct fr_job *job, struct fr_load load)
{
	job->pass.meter = read_meter();
	spin_lock(&lock);
	set_flying(job, load);
	stake(job->pass.purse, load);
	spin_unlock(&lock);
}

void fr_governor_land(struct fr_job *job)
{
	const struct fr_meter *before = &job->pass.meter, after = read_meter();
	struct fr_flight flight = { job->pass.flying, before->now, after.now,
				    after.busy - before->busy, 1, true, job->pass.alone };

	spin_lock(&lock);
	/* A hole is read without a wait, and says nothing of the storage. */
	if (after.sleeps != before->sleeps || after.sectors != before->sectors)
		fr_lane_learn(lane_of(job), &flight);
	set_flying(job, (struct fr_load){});
	spin_unlock(&lock);
}

static bool is_good(struct fr_receipt receipt)
{
	lockdep_assert_held(&lock);
	return receipt.purse->slot.key == receipt.key &&
	       receipt.purse->lane->slot.key == receipt.purse->lane_key;
}

u64 fr_governor_used(struct fr_receipt receipt, struct fr_load load, u32 lookup_blocks, bool late,
		     u32 spared)
{
	struct fr_purse *purse = receipt.purse;
	u64 earned, saved = 0;

	spin_lock(&lock);
	if (is_good(receipt)) {
		earned = purse->credit.earned;
		saved = fr_credit_earn(&purse->credit, &purse->lane->state, load, late) +
			fr_credit_spare(&purse->credit, &purse->lane->state, spared);
		purse->common->earned += purse->credit.earned - earned;
		/* While one of its tasks waited for storage, another would have had the CPU. */
		saved -= saved * purse->crowding / CROWDED;
		release(purse, fr_load_add(load, (struct fr_load){ 0, lookup_blocks }));
	}
	spin_unlock(&lock);
	return saved;
}

void fr_governor_tasted(struct fr_receipt receipt, u32 fetched, u32 used)
{
	spin_lock(&lock);
	if (is_good(receipt))
		fr_credit_tasted(&receipt.purse->credit, fetched, used);
	spin_unlock(&lock);
}

void fr_governor_show(struct seq_file *out)
{
	for (size_t i = 0; i < FR_LANE_SETS * FR_WAYS; i++) {
		const struct lane *lane = &lanes[i / FR_WAYS][i % FR_WAYS];

		spin_lock(&lock);
		if (lane->state.latency)
			seq_printf(out, "%u:%u %llu %llu %llu %llu\n", MAJOR(lane->device),
				   MINOR(lane->device), lane->cgroup, lane->state.latency,
				   lane->state.price.request, lane->state.price.block);
		spin_unlock(&lock);
	}
}
