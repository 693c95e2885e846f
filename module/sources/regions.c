// SPDX-License-Identifier: GPL-2.0
/*
 * Guesses within a file that a program is reading, from its misses alone.  Those that
 * keep to a course are followed.  The others pay rent, until the region is bought.
 *
 * A visit is one user's reading of one file.  Like a stream it holds no references.  The
 * hook keeps it up, and troubles the pipeline only once the program has waited a while.
 */
#include <linux/hash.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/params.h"
#include "core/course.h"
#include "core/scatter.h"
#include "fetch/fetch.h"
#include "fetch/folios.h"
#include "fetch/governor.h"
#include "fetch/queue.h"
#include "sources/source.h"

/* The kernel's own readahead covers a smaller file in a trip, unless it is peeked at. */
#define LEAST_BLOCKS	64
/* A longer pause between two trips is the program's own. */
#define LONGEST_TRIP	(50 * NSEC_PER_MSEC)
/* The pipeline hears of a visit after each eighth more of waiting, within these bounds. */
#define LEAST_NEWS	(NSEC_PER_MSEC / 2)
#define MOST_NEWS	(16 * NSEC_PER_MSEC)
/* In a file that a model knows, fewer misses only show that its ranges came late. */
#define KNOWN_MISSES	16
/* A purchase goes out in jobs of this size, and so many of them at a time. */
#define LOT_BLOCKS	4096U
#define LOTS		32
#define LOGIT		(1 << FR_LOGIT_BITS)

/**
 * struct visit - a slot of the table
 * @key: stands for the file and the user; 0 if the slot is free
 * @seen: when it last missed
 * @task: that did
 * @ran: that task's time on a CPU then
 * @trips: waits at markers since
 * @waited: in all
 * @told: @waited when the pipeline last heard of it
 * @aged: when its rent last was
 * @next: the block at which a purchase goes on
 * @courses: the core's state, like the next two
 * @scatter: see @courses
 * @rent: see @courses
 */
struct visit {
	u64 key;
	u64 seen;
	pid_t task;
	u64 ran;
	u32 trips;
	u64 waited;
	u64 told;
	u64 aged;
	u32 next;
	struct fr_courses courses;
	struct fr_scatter scatter;
	struct fr_rent rent;
};

static struct bucket {
	spinlock_t lock;	/* taken in probe handlers, and before the governor's */
	struct visit visits[FR_VISIT_WAYS];
} ____cacheline_aligned_in_smp buckets[FR_VISIT_BUCKETS];

static u64 key_of(u64 file, u16 user)
{
	return fr_mix(file, user) | 1;
}

static struct bucket *bucket_of(u64 key)
{
	return &buckets[hash_64(key, ilog2(FR_VISIT_BUCKETS))];
}

/* The visit with @key, or else the one to replace. */
static struct visit *choose(u64 key)
{
	struct bucket *bucket = bucket_of(key);
	struct visit *oldest = bucket->visits;

	lockdep_assert_held(&bucket->lock);
	for (struct visit *visit = oldest; visit < bucket->visits + FR_VISIT_WAYS; visit++) {
		if (visit->key == key)
			return visit;
		if (visit->seen < oldest->seen)
			oldest = visit;
	}
	return oldest;
}

/* Of one task, only the time without a CPU.  Several wait side by side, so of those the gap. */
static u64 take_wait(struct visit *visit, u32 trips, u64 now)
{
	const u64 ran = current->se.sum_exec_runtime;
	u64 wait = now - min(visit->seen, now);

	if (visit->task == current->pid)
		wait -= min(ran - visit->ran, wait);
	visit->seen = now;
	visit->task = current->pid;
	visit->ran = ran;
	return min_t(u64, wait, (u64)trips * LONGEST_TRIP);
}

/* Returns whether there is news. */
static bool note(struct visit *visit, const struct fr_miss *miss, u64 now)
{
	const u32 trips = 1 + visit->trips;
	const struct fr_course *course = fr_courses_note(&visit->courses, miss, trips);
	const u64 wait = take_wait(visit, trips, now);

	if (!course) {
		fr_scatter_note(&visit->scatter, miss);
		visit->rent.waited += wait;
		visit->rent.trips += trips;
	}
	visit->trips = 0;
	visit->waited += wait;
	return (course && fr_course_is_due(course)) ||
	       visit->waited - visit->told >= clamp_t(u64, visit->told / 8, LEAST_NEWS, MOST_NEWS);
}

static bool strayed(const struct fr_miss *miss)
{
	const u64 key = key_of(miss->file, fr_account_of_current(NULL).user), now = ktime_get_ns();
	struct visit *visit;
	bool news = false;

	/* Among many threads, a miss that goes uncounted matters less than a wait for the lock. */
	if ((miss->size < LEAST_BLOCKS && !fr_miss_is_peek(miss)) || !spin_trylock(&bucket_of(key)->lock))
		return false;
	visit = choose(key);
	if (visit->key != key || !miss->cached || now > visit->seen + FR_VISIT_IDLE) {
		memset(visit, 0, sizeof(*visit));
		visit->key = key;
		visit->seen = now;
		visit->aged = now;
		/* If it is cached in part, its open was no first touch. */
		news = miss->cached || fr_miss_is_peek(miss);
	}
	news |= note(visit, miss, now);
	if (news)
		visit->told = visit->waited;
	spin_unlock(&bucket_of(key)->lock);
	return news;
}

static void waited(const struct fr_marker *marker)
{
	const u64 key = key_of(fr_inode_key(marker->mapping->host), fr_account_of_current(NULL).user);
	struct visit *visit;

	if (!spin_trylock(&bucket_of(key)->lock))
		return;
	visit = choose(key);
	visit->trips += visit->key == key;
	spin_unlock(&bucket_of(key)->lock);
}

static void submit(struct fr_trigger *trigger, struct fr_guess *guess)
{
	guess->path = trigger->touch.path;
	guess->file = trigger->miss.file;
	guess->writes = trigger->miss.writes;
	fr_queue_submit(fr_fetch_job(guess), trigger->actor, &fr_region_source.tally);
}

/* The next of the visit's guesses along its courses, or one of no extents. */
static struct fr_guess follow(struct visit *visit, const struct fr_lane *lane, u32 size)
{
	static struct fr_extent extents[FR_GUESS_EXTENTS];
	struct fr_guess guess = {};

	for (u32 i = 0; i < FR_COURSES && !guess.nr_extents; i++)
		if (fr_course_is_due(&visit->courses.all[i]))
			guess = fr_course_guess(&visit->courses.all[i], lane, size, extents);
	return guess;
}

/* The region if it is to be bought now, with the place to begin at in @guess. */
static struct fr_extent buy(struct visit *visit, struct fr_trigger *trigger, struct fr_guess *guess)
{
	const struct fr_miss *miss = &trigger->miss;
	const struct fr_extent region = fr_scatter_region(&visit->scatter, miss->size);
	const u32 stored = min(region.count, miss->stored);
	const u32 rest = stored - div_u64((u64)stored * min(miss->cached, miss->stored), miss->stored | 1);

	if (!rest || trigger->thrashing ||
	    (trigger->known && visit->scatter.misses < KNOWN_MISSES) ||
	    !fr_memory_holds(trigger->actor->memcg, stored >> (PAGE_SHIFT - FR_BLOCK_SHIFT)) ||
	    !fr_governor_buys(trigger->actor, &fr_region_source.tally, &visit->rent,
			      (struct fr_load){ 1, rest }))
		return (struct fr_extent){};
	if (visit->next - region.first >= region.count)
		visit->next = region.first;
	guess->from = visit->next;
	visit->next += LOTS * LOT_BLOCKS;
	return region;
}

static void submit_lots(struct fr_trigger *trigger, struct fr_extent region, struct fr_guess *guess)
{
	const u32 end = region.first + region.count;
	struct fr_extent lot;

	guess->extents = &lot;
	guess->nr_extents = 1;
	for (u32 i = 0; i < LOTS && guess->from < end; i++, guess->from += lot.count) {
		lot = (struct fr_extent){ guess->from, min(end - guess->from, LOT_BLOCKS) };
		guess->blocks = lot.count;
		submit(trigger, guess);
	}
	fr_count(purchases);
}

/* Returns whether there may be more.  A submission may sleep, so it comes after the unlock. */
static bool guess_once(struct fr_trigger *trigger, u64 key)
{
	struct fr_guess ahead = {}, rest = { FR_GUESS_FILE, .logit = LOGIT };
	struct fr_extent region = {};
	struct visit *visit;

	spin_lock(&bucket_of(key)->lock);
	visit = choose(key);
	if (visit->key == key) {
		const struct fr_lane lane = fr_governor_quote(trigger->actor);

		fr_rent_age(&visit->rent, visit->seen - min(visit->aged, visit->seen), lane.latency);
		visit->aged = visit->seen;
		ahead = follow(visit, &lane, trigger->miss.size);
		if (!ahead.nr_extents)
			region = buy(visit, trigger, &rest);
	}
	spin_unlock(&bucket_of(key)->lock);
	if (ahead.nr_extents)
		submit(trigger, &ahead);
	else if (region.count)
		submit_lots(trigger, region, &rest);
	return ahead.nr_extents;
}

static void missed(struct fr_trigger *trigger)
{
	const u64 key = key_of(trigger->miss.file, trigger->actor->account.user);

	fr_governor_touched(trigger->actor, &fr_region_source.tally, &trigger->clock);
	for (u32 i = 0; i < FR_COURSES && READ_ONCE(fr_params.regions) && guess_once(trigger, key); i++)
		;
}

static void init(void)
{
	for (int i = 0; i < FR_VISIT_BUCKETS; i++)
		spin_lock_init(&buckets[i].lock);
}

struct fr_source fr_region_source = {
	.name = "regions", .strayed = strayed, .waited = waited, .missed = missed, .init = init
};
