// SPDX-License-Identifier: GPL-2.0
/*
 * Buys the rest of a data set once a program's misses have paid for it.  The work goes
 * in turns, each set off by a touch and queued behind the guesses of the turn before.
 * So it keeps the storage's pace, and ends when the program does.
 */
#include <linux/kref.h>
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/params.h"
#include "core/set.h"
#include "fetch/fetch.h"
#include "fetch/folios.h"
#include "fetch/governor.h"
#include "fetch/queue.h"
#include "fetch/walk.h"
#include "sources/roll.h"
#include "sources/seats.h"

#define PAGE_BLOCKS	(PAGE_SIZE >> FR_BLOCK_SHIFT)
#define LOGIT		(2 << FR_LOGIT_BITS)
/* A set that has been silent for this long gives way to another. */
#define IDLE_MS		2000

/**
 * struct tour - the workers' side of a set
 * @refs: of its reader, and of a turn
 * @busy: a turn owns the members below
 * @buying: @roll is at the next file to guess, and not at the next to count
 * @census: so far
 * @roll: see @buying
 */
struct tour {
	struct kref refs;
	bool busy;
	bool buying;
	struct fr_census census;
	struct fr_roll roll;
};

/**
 * struct reader - a program that misses files of one kind
 * @seat: in the table
 * @set: its misses
 * @clock: of the task that made the last
 * @decided: the set is being bought, or never will be
 * @tour: from when there is a set
 * @taste: the name of the file to look at next, NUL-terminated
 */
struct reader {
	struct fr_seat seat;
	struct fr_set set;
	struct fr_clock clock;
	bool decided;
	struct tour *tour;
	char taste[FR_ROLL_NAME];
};

struct turn {
	struct fr_job job;
	struct tour *tour;
};

static struct tour *tour_of(struct fr_job *job)
{
	return container_of(job, struct turn, job)->tour;
}

static void free_tour(struct kref *refs)
{
	struct tour *tour = container_of(refs, struct tour, refs);

	fr_roll_free(&tour->roll);
	kfree(tour);
}

static void release(struct fr_job *job)
{
	/* Hands the tour back to touched(). */
	smp_store_release(&tour_of(job)->busy, false);
	kref_put(&tour_of(job)->refs, free_tour);
}

static int taste(struct fr_job *job)
{
	struct fr_census *census = &tour_of(job)->census;
	const struct inode *inode;
	struct path path;
	int error = fr_walk(job, job->name, &path);

	census->tastes++;
	if (error)
		return error;
	inode = d_real_inode(path.dentry);
	census->size += DIV_ROUND_UP_ULL(i_size_read(inode), PAGE_SIZE) * PAGE_BLOCKS;
	/* One of a pool of readers may still be waiting for it. */
	if (fr_folio_was_used(inode->i_mapping, 0) || !fr_folio_is_ready(inode->i_mapping, 0))
		census->read += inode->i_mapping->nrpages * PAGE_BLOCKS;
	fr_walk_end(job, &path);
	return 0;
}

/* Of the part at hand, and of the same kind as the job's name. */
static struct fr_name next_file(struct fr_job *job)
{
	const struct fr_name kind = fr_path_extension(fr_path_base(job->name));
	struct fr_name path;

	do
		path = fr_roll_next(&tour_of(job)->roll);
	while (path.length && !fr_name_equal(fr_path_extension(fr_path_base(path)), kind));
	return path;
}

static int count(struct fr_job *job)
{
	struct tour *tour = tour_of(job);

	tour->census.complete = !fr_roll_read(&tour->roll, job);
	while (next_file(job).length)
		tour->census.files++;
	return 0;
}

static int buy(struct fr_job *job)
{
	struct tour *tour = tour_of(job);
	const struct fr_extent head = { 0, fr_set_head(&tour->census) };
	struct fr_guess guess = { FR_GUESS_FILE, {}, &head, 1, head.count, tour->census.files, LOGIT };
	u32 reads = 0;

	if (!fr_budget_room(job->actor->account, job->actor->memcg, 1))
		return -EDQUOT;
	for (u32 files = 0; files < FR_TURN_FILES && tour->buying; files += !!guess.path.length) {
		guess.path = next_file(job);
		if (guess.path.length ? !fr_fetch_spawn(&guess, job) : reads++ == FR_TURN_PARTS)
			break;
		if (!guess.path.length)
			tour->buying = fr_roll_read(&tour->roll, job);
	}
	return 0;
}

static const struct fr_job_ops taste_ops = { .run = taste, .release = release };
static const struct fr_job_ops count_ops = { .run = count, .release = release };
static const struct fr_job_ops buy_ops = { .run = buy, .release = release };

static void submit(struct tour *tour, const struct fr_job_ops *ops, struct fr_name name,
		   const struct fr_trigger *trigger)
{
	struct turn *turn = fr_job_new(ops, sizeof(*turn), name);

	if (!turn)
		return;
	kref_get(&tour->refs);
	tour->busy = true;
	turn->tour = tour;
	turn->job.within = trigger->mount;
	fr_queue_submit(&turn->job, trigger->actor, &fr_set_source.tally);
}

static void begin_roll(struct reader *reader, struct fr_name path)
{
	const bool deep = reader->set.scope == FR_SET_FOLDERS;

	fr_roll_begin(&reader->tour->roll, fr_path_dir(deep ? fr_path_dir(path) : path), deep);
}

static void note_taste(struct reader *reader, struct fr_name path)
{
	memcpy(reader->taste, path.text, path.length);
	reader->taste[path.length] = '\0';
}

static void begin_tour(struct reader *reader, struct fr_name path)
{
	reader->tour = kzalloc(sizeof(*reader->tour), FR_GFP);
	if (!reader->tour)
		return;
	kref_init(&reader->tour->refs);
	begin_roll(reader, path);
	note_taste(reader, path);
}

static void end_tour(struct reader *reader)
{
	if (reader->tour)
		kref_put(&reader->tour->refs, free_tour);
	reader->tour = NULL;
	reader->decided = false;
}

/* The census is complete, so no turn changes it.  Rent is lent while a turn waits for credit too. */
static void price(struct reader *reader, const struct fr_trigger *trigger, bool busy)
{
	struct tour *tour = reader->tour;
	const struct fr_load rest = fr_set_rest(&reader->set, &tour->census);

	if (!rest.requests ||
	    !fr_governor_buys(trigger->actor, &fr_set_source.tally, &reader->set.rent, rest) ||
	    busy || tour->buying)
		return;
	if (!reader->decided)
		fr_count(sets_bought);
	reader->decided = true;
	tour->buying = true;
	begin_roll(reader, trigger->touch.path);
}

static void go_on(struct reader *reader, const struct fr_trigger *trigger)
{
	const struct fr_name path = trigger->touch.path;
	struct tour *tour = reader->tour;
	/* Pairs with release(). */
	const bool busy = smp_load_acquire(&tour->busy);
	struct fr_lane lane;
	u64 room;

	if (busy && !reader->decided)
		return;
	lane = fr_governor_quote(trigger->actor);
	room = min(fr_memory_of_machine().pages, fr_memory_of_cgroup(trigger->actor->memcg).pages);
	switch (fr_set_step(&reader->set, &tour->census, &lane, room * PAGE_BLOCKS)) {
	case FR_SET_TASTE:
		if (!trigger->touch.missed)
			break;
		submit(tour, &taste_ops, fr_name_of(reader->taste), trigger);
		note_taste(reader, path);
		break;
	case FR_SET_COUNT:
		reader->decided = false;
		submit(tour, &count_ops, path, trigger);
		break;
	case FR_SET_PRICE:
		if (trigger->touch.missed)
			price(reader, trigger, busy);
		if (!busy && tour->buying)
			submit(tour, &buy_ops, path, trigger);
		break;
	case FR_SET_LEAVE:
		reader->decided = true;
		break;
	case FR_SET_WAIT:
		break;
	}
}

static bool is_at_work(const struct fr_seat *seat, u32 silence)
{
	return container_of(seat, struct reader, seat)->tour && silence < IDLE_MS;
}

static struct reader readers[FR_SETS];
static const struct fr_seats seats = FR_SEATS(readers, FR_SETS_EACH, is_at_work);

/* A pool of readers is one process group. */
static struct fr_seat seat_of(const struct fr_trigger *trigger)
{
	struct fr_seat seat = fr_seat_of_process(trigger);

	seat.id = fr_mix(fr_mix(trigger->touch.domain, trigger->actor->program),
			 fr_set_key(trigger->touch.path)) | 1;
	return seat;
}

/* Siblings would be bought twice, or evicted before their time came. */
static void survey(struct fr_trigger *trigger)
{
	const struct reader *reader = fr_seat_find(&seats, seat_of(trigger).id);

	trigger->no_siblings |= reader && reader->decided;
}

static void note_miss(struct reader *reader, const struct fr_trigger *trigger)
{
	const struct fr_clock *now = &trigger->clock, *last = &reader->clock;

	fr_set_miss(&reader->set, &trigger->touch,
		    now->task == last->task ? now->ran - min(last->ran, now->ran) : 0);
	reader->clock = *now;
	if (!reader->set.scope)
		end_tour(reader);
}

static void touched(struct fr_trigger *trigger)
{
	const struct fr_seat holder = seat_of(trigger);
	const struct fr_touch *touch = &trigger->touch;
	struct reader *reader = fr_seat_find(&seats, holder.id);

	if (!READ_ONCE(fr_params.siblings) || !trigger->fresh || trigger->known ||
	    touch->path.length >= FR_ROLL_NAME)
		return;
	if (!reader && touch->missed) {
		reader = fr_seat_take(&seats, holder);
		if (reader)
			reader->set = (struct fr_set){};
	}
	if (!reader)
		return;
	reader->seat = holder;
	if (touch->missed)
		note_miss(reader, trigger);
	if (reader->tour)
		go_on(reader, trigger);
	else if (reader->set.scope && touch->missed)
		begin_tour(reader, touch->path);
}

static void sets_exit(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		end_tour(&readers[i]);
}

struct fr_source fr_set_source = {
	.name = "sets", .survey = survey, .touched = touched, .exit = sets_exit
};
