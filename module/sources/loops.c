// SPDX-License-Identifier: GPL-2.0
/*
 * The hook keeps both tables with no lock.  A lost update slows a clock or forgets a
 * file, and then less is given up.  It writes only when a file comes round again.
 */
#include <linux/memcontrol.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/params.h"
#include "core/loop.h"
#include "fetch/evict.h"
#include "fetch/queue.h"
#include "sources/loops.h"

/* Opens are followed for this long after a miss under a limit. */
#define WATCH	(60 * HZ)
/* A cgroup counts as thrashing for this long after a sign of it. */
#define THRASH	(10 * HZ)
/* A file is given up so many others later, when its reader should be through with it. */
#define LAG	4

static struct fr_lap laps[FR_LAPS];
static struct fr_loop loops[FR_ACCOUNTS];
static unsigned long thrashed[FR_ACCOUNTS];
static unsigned long missed __read_mostly = INITIAL_JIFFIES - WATCH;
static_assert(FR_ACCOUNTS <= 1 << FR_LAP_OWNER_BITS);

/* The pipeline's alone. */
static struct lag {
	struct spent {
		struct fr_job *job;
		u64 key;
		u64 domain;
	} files[LAG];
	u32 next;
} lags[FR_LOOPS];

static struct fr_lap lap_for(u64 key, u16 group)
{
	return (struct fr_lap){ .tag = key >> (64 - FR_LAP_TAG_BITS) | 1, .owner = group };
}

static struct fr_lap *slot_of(u64 key)
{
	return &laps[(key >> 16) % FR_LAPS];
}

static u16 group_of_current(void)
{
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(current->mm);
	const u16 group = fr_account_of_current(memcg).group;

	mem_cgroup_put(memcg);
	return group;
}

u64 fr_loops_opened(const struct inode *inode, bool cold)
{
	struct fr_loop loop;
	struct fr_lap lap, was;
	u64 key, pages;
	u16 group;

	if (!time_in_range(jiffies, READ_ONCE(missed), READ_ONCE(missed) + WATCH))
		return 0;
	key = fr_lasting_key(inode);
	was = data_race(*slot_of(key));	/* see above */
	if (!cold && was.tag != lap_for(key, 0).tag)
		return 0;
	group = group_of_current();
	loop = data_race(loops[group]);	/* likewise */
	lap = was;
	pages = cold ? DIV_ROUND_UP_ULL(i_size_read(inode), PAGE_SIZE) : inode->i_mapping->nrpages;
	if (fr_loop_open(&loop, &lap, lap_for(key, group), pages, cold))
		WRITE_ONCE(thrashed[group], jiffies);
	if (!memcmp(&lap, &was, sizeof(lap)))
		return 0;
	data_race(*slot_of(key) = lap);	/* likewise */
	WRITE_ONCE(loops[group].clock, loop.clock);
	return lap.spent ? key : 0;
}

bool fr_loops_is_thrashing(const struct fr_actor *actor)
{
	const unsigned long when = READ_ONCE(thrashed[actor->account.group]);

	return when && time_in_range(jiffies, when, when + THRASH);
}

/* Unless it has been opened again meanwhile, by anybody. */
static bool is_still_spent(const struct spent *spent, const struct fr_actor *actor)
{
	const struct fr_lap lap = data_race(*slot_of(spent->key));	/* see above */

	return spent->job && spent->domain == actor->domain && lap.spent &&
	       lap.tag == lap_for(spent->key, 0).tag && lap.owner == actor->account.group;
}

void fr_loops_touched(const struct fr_trigger *trigger)
{
	struct fr_actor *actor = trigger->actor;
	struct lag *lag = &lags[actor->account.group % FR_LOOPS];
	struct spent *oldest = &lag->files[lag->next];
	const u32 room = min_t(unsigned long, fr_memory_for_cache(actor->memcg), S32_MAX);

	WRITE_ONCE(loops[actor->account.group].room, room);
	if (room)
		WRITE_ONCE(missed, jiffies);
	if (!room || !trigger->spent || !READ_ONCE(fr_params.replace))
		return;
	if (is_still_spent(oldest, actor))
		fr_queue_submit(oldest->job, actor, NULL);
	else
		kfree(oldest->job);
	*oldest = (struct spent){ fr_evict_spent(trigger->touch.path, trigger->spent), trigger->spent,
				  actor->domain };
	lag->next = (lag->next + 1) % LAG;
}

void fr_loops_exit(void)
{
	for (size_t i = 0; i < FR_LOOPS * LAG; i++)
		kfree(lags[i / LAG].files[i % LAG].job);
}
