// SPDX-License-Identifier: GPL-2.0
/*
 * du, find and ls -R wait for one directory after another.  This reads the next ones
 * on the process's agenda side by side, with their files' inodes if it needs those,
 * and no file's data.  The process's arrival at a directory is the proof of its use.
 */
#include <linux/slab.h>

#include "base/bounds.h"
#include "base/params.h"
#include "core/agenda.h"
#include "fetch/fetch.h"
#include "fetch/governor.h"
#include "fetch/listing.h"
#include "fetch/queue.h"
#include "sources/listers.h"
#include "sources/seats.h"
#include "sources/source.h"

/* A disk keeps at least so many inodes in a block, and one lookup brings them all. */
#define CLUSTER_SHIFT	4
#define CLUSTERS	512

/**
 * struct crawler - a process that is being watched
 * @seat: in the table
 * @agenda: allocated for the row's first holder, and kept
 * @receipt: for the stake of its stops
 */
struct crawler {
	struct fr_seat seat;
	struct fr_agenda *agenda;
	struct fr_receipt receipt;
};

/**
 * struct errand - a job that reads one stop
 * @job: has the stop's name
 * @crawler: the id of the process
 * @key: of the stop
 * @rest: see struct fr_stop
 * @by_name: see fr_agenda_is_by_name()
 * @stats: see struct fr_agenda
 * @path: of the entry at hand
 */
struct errand {
	struct fr_job job;
	u64 crawler;
	u64 key;
	bool rest;
	bool by_name;
	bool stats;
	char path[FR_STOP_NAME];
};

/* Guards the table and the agendas.  Nobody waits for storage under it. */
static DEFINE_MUTEX(lock);
static struct crawler crawlers[FR_CRAWLERS];
static const struct fr_seats seats = FR_SEATS(crawlers, FR_CRAWLERS_EACH, NULL);

static int run(struct fr_job *job);
static const struct fr_job_ops errand_ops = { .run = run, .only_names = true, .times_lane = true };

static void send_errands(struct crawler *crawler, struct fr_actor *actor,
			 const struct vfsmount *mount)
{
	const struct fr_stop *stop;

	lockdep_assert_held(&lock);
	while ((stop = fr_agenda_ask(crawler->agenda))) {
		struct errand *errand = fr_job_new(&errand_ops, sizeof(*errand), fr_stop_name(stop));

		if (!errand)
			return;
		/* du -x and find -xdev stay off other mounts. */
		errand->job.within = mount;
		errand->job.pass.distance = crawler->agenda->lead;
		errand->crawler = crawler->seat.id;
		errand->key = stop->key;
		errand->rest = stop->rest;
		errand->by_name = fr_agenda_is_by_name(crawler->agenda);
		errand->stats = crawler->agenda->stats;
		fr_queue_submit(&errand->job, actor, &fr_crawl_source.tally);
	}
}

/* Returns whether that had spared the process a trip. */
static bool note_use(const struct crawler *crawler, struct fr_stop *stop, bool late)
{
	const struct fr_load load = stop->load;
	u64 saved;

	if (!load.requests || !stop->ahead)
		return false;
	/* The process would have read the blocks in as few trips as we did. */
	saved = fr_governor_used(crawler->receipt, (struct fr_load){ load.requests }, load.blocks,
				 late, 0);
	atomic64_add(stop->cost + saved, &fr_crawl_source.tally.saved);
	fr_count(dirs_used);
	stop->load = (struct fr_load){};
	return true;
}

static struct fr_name dir_of(const struct errand *errand)
{
	return errand->rest ? fr_path_dir(errand->job.name) : errand->job.name;
}

static struct fr_name path_of(struct errand *errand, const struct fr_dirent *entry)
{
	return fr_dirent_path(entry, errand->path, dir_of(errand).length, sizeof(errand->path));
}

static void look_up_files(struct errand *errand, const struct fr_listing *listing)
{
	DECLARE_BITMAP(asked, CLUSTERS) = {};
	const struct fr_dirent *entry;

	list_for_each_entry(entry, &listing->entries, link) {
		struct fr_guess guess = { FR_GUESS_LOOKUP, .distance = errand->job.pass.distance };

		if (entry->is_dir || entry->is_cached ||
		    (!listing->remote && __test_and_set_bit((entry->ino >> CLUSTER_SHIFT) % CLUSTERS, asked)))
			continue;
		guess.path = path_of(errand, entry);
		if (guess.path.length && !fr_fetch_spawn(&guess, &errand->job))
			return;
	}
}

static void add_stops(struct errand *errand, const struct fr_listing *listing,
		      struct fr_agenda *agenda)
{
	const struct fr_dirent *entry;
	bool begun = !errand->rest;
	u64 after = errand->key;
	u32 added = 0;

	list_for_each_entry(entry, &listing->entries, link) {
		const struct fr_name path = entry->is_dir ? path_of(errand, entry) : fr_name_of("");

		if (!path.length)
			continue;
		if (!begun) {
			begun = fr_name_equal(path, errand->job.name);
			continue;
		}
		after = fr_agenda_add(agenda, after, path, false);
		if (++added == FR_STOP_FANOUT) {
			fr_agenda_add(agenda, after, path, true);
			return;
		}
	}
}

static void report(struct errand *errand, const struct fr_listing *listing, struct crawler *crawler)
{
	struct fr_stop *stop = fr_agenda_find(crawler->agenda, errand->key);
	struct fr_job *job = &errand->job;

	if (!stop)
		return;
	stop->state = FR_STOP_READ;
	crawler->receipt = fr_governor_found(job, &stop->load);
	/* Or else the process would have read it anyway. */
	stop->cost = stop->ahead ? fr_cost(fr_governor_price(job), stop->load) : 0;
	atomic64_sub(stop->cost, &fr_crawl_source.tally.saved);
	if (stop->visited)
		note_use(crawler, stop, true);
	add_stops(errand, listing, crawler->agenda);
	send_errands(crawler, job->actor, job->within);
}

static int run(struct fr_job *job)
{
	struct errand *errand = container_of(job, struct errand, job);
	struct fr_listing listing = FR_LISTING_INIT(listing);
	struct crawler *crawler;
	int error;

	listing.peeks = errand->stats;
	error = fr_listing_read(job, dir_of(errand), &listing);
	if (!error)
		fr_count(dirs_listed);
	memcpy(errand->path, job->name.text, job->name.length);
	if (errand->by_name)
		fr_listing_sort(&listing, FR_ORDER_NAME);
	if (errand->stats && !errand->rest)
		look_up_files(errand, &listing);

	mutex_lock(&lock);
	crawler = fr_seat_find(&seats, errand->crawler);
	if (crawler)
		report(errand, &listing, crawler);
	mutex_unlock(&lock);
	fr_listing_free(&listing);
	return error;
}

static struct crawler *find_crawler(const struct fr_trigger *trigger)
{
	const struct fr_seat holder = fr_seat_of_process(trigger);
	struct crawler *crawler = fr_seat_find(&seats, holder.id);

	if (crawler) {
		crawler->seat = holder;
		return crawler;
	}
	crawler = fr_seat_take(&seats, holder);
	if (!crawler)
		return NULL;
	crawler->agenda = crawler->agenda ?: kvmalloc(sizeof(*crawler->agenda), FR_GFP);
	if (!crawler->agenda) {
		crawler->seat.id = 0;
		return NULL;
	}
	fr_agenda_init(crawler->agenda);
	return crawler;
}

static void listed(struct fr_trigger *trigger)
{
	struct crawler *crawler;
	struct fr_stop *stop;

	if (!READ_ONCE(fr_params.siblings))
		return;
	mutex_lock(&lock);
	crawler = find_crawler(trigger);
	if (crawler) {
		stop = fr_agenda_visit(crawler->agenda, trigger->touch.path, trigger->touch.missed);
		if (stop && note_use(crawler, stop, false))
			fr_lister_spared(trigger->clock.task);
		send_errands(crawler, trigger->actor, trigger->mount);
	}
	mutex_unlock(&lock);
	fr_queue_kick();
}

/* Errands that are still in line find nobody to report to. */
static void crawl_exit(void)
{
	mutex_lock(&lock);
	for (size_t i = 0; i < ARRAY_SIZE(crawlers); i++)
		kvfree(crawlers[i].agenda);
	memset(crawlers, 0, sizeof(crawlers));
	mutex_unlock(&lock);
}

struct fr_source fr_crawl_source = { .name = "crawls", .listed = listed, .exit = crawl_exit };
