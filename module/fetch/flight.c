// SPDX-License-Identifier: GPL-2.0
/*
 * A job has one flight under way at a time, and waits for it.  That is how the
 * governor learns, and it bounds the pages that are locked and cannot be reclaimed.
 */
#include <linux/blkdev.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "fetch/convoy.h"
#include "fetch/flight.h"
#include "fetch/governor.h"
#include "fetch/known.h"
#include "fetch/queue.h"

#define PAGE_BLOCKS	(PAGE_SIZE >> FR_BLOCK_SHIFT)
/* However dear they are: fewer would take more requests than the program's own reads. */
#define LEAST_PAGES	DIV_ROUND_UP(4, PAGE_BLOCKS)
/* A smaller range saves the lane no request, so only a lack of credit makes one. */
#define STOCK_PAGES	DIV_ROUND_UP(32, PAGE_BLOCKS)
#define MOST_RANGES	64

struct plan {
	struct fr_part part;
	struct fr_extent ranges[MOST_RANGES];
};

static struct fr_load load_of(const struct fr_part *part)
{
	return (struct fr_load){ part->requests, part->pages * PAGE_BLOCKS };
}

/* How many pages the next range may have.  The first may always cost as much again as its request. */
static u32 fitting(const struct fr_grant *grant, const struct fr_part *part, u32 most)
{
	const u64 spent = fr_cost(grant->price, load_of(part)) + grant->price.request;
	const u64 page = grant->price.block * PAGE_BLOCKS;
	u64 pages = div64_u64(grant->time - min(spent, grant->time), page);

	if (!part->requests)
		pages = max(max(pages, div64_u64(grant->price.request, page)),
			    clamp_t(u64, div64_u64(grant->credit, 2 * page), LEAST_PAGES, STOCK_PAGES));
	return min_t(u64, pages, most - part->pages);
}

/* What a program has left behind is waste, on which a source could never earn its way back. */
static u32 passed(const struct fr_file_job *job, struct address_space *mapping, u32 first, u32 left)
{
	const u32 count = min_t(u32, left, DIV_ROUND_UP(job->guess.pace, PAGE_BLOCKS));

	return count && fr_folios_used(mapping, first, first + count - 1) ? count : 0;
}

/* Moves the job on by what @grant allows, up to @most pages. */
static void make_plan(struct fr_file_job *job, struct address_space *mapping,
		      const struct fr_grant *grant, u32 most, struct plan *plan)
{
	struct fr_part *part = &plan->part;

	*part = (struct fr_part){};
	while (job->next < job->guess.nr_extents && part->requests < MOST_RANGES) {
		const struct fr_extent *extent = &job->extents[job->next];
		const u32 first = extent->first + job->done, left = extent->count - job->done;
		const u32 behind = part->requests ? 0 : passed(job, mapping, first, left);
		const u32 count = behind ?: min(left, fitting(grant, part, most));
		u32 missing = behind ? 0 : count;

		if (!count || (count < min_t(u32, left, STOCK_PAGES) && part->requests))
			break;
		if (missing && mapping->nrpages)
			missing -= fr_folios_visit(mapping, first, first + count - 1, NULL);
		if (missing < count)
			part->marked += fr_folios_used(mapping, first, first + count - 1);
		if (missing)
			plan->ranges[part->requests++] = (struct fr_extent){ first, count };
		part->pages += missing;
		part->span += count;
		job->done = count < left ? job->done + count : 0;
		job->next += count == left;
	}
	part->cost = fr_cost(grant->price, load_of(part));
}

static void send(const struct plan *plan, struct address_space *mapping, struct file *file)
{
	struct file_ra_state state = {};
	struct blk_plug plug;

	file_ra_state_init(&state, mapping);
	blk_start_plug(&plug);
	for (u32 i = 0; i < plan->part.requests; i++) {
		DEFINE_READAHEAD(control, file, &state, mapping, plan->ranges[i].first);

		fr_read_ahead(&control, plan->ranges[i].count);
	}
	blk_finish_plug(&plug);
}

static void wait_for(const struct plan *plan, struct address_space *mapping)
{
	for (const struct fr_extent *range = plan->ranges;
	     range < plan->ranges + plan->part.requests; range++)
		fr_folios_wait(mapping, range->first, (pgoff_t)range->first + range->count - 1);
}

static int fly_once(struct fr_file_job *job, struct address_space *mapping, struct file *file,
		    const struct fr_grant *grant)
{
	const struct fr_actor *actor = job->job.actor;
	const u32 most = fr_budget_room(actor->account, actor->memcg, FR_FLIGHT_PAGES);
	struct plan plan;

	if (!most)
		return -EDQUOT;
	make_plan(job, mapping, grant, most, &plan);
	fr_budget_charge(actor->account, plan.part.pages);
	if (plan.part.pages) {
		fr_governor_send(&job->job, load_of(&plan.part));
		send(&plan, mapping, file);
		plan.part.anchor = fr_folios_anchor(mapping, plan.ranges[0].first);
	}
	fr_ledger_add(job->entry, &plan.part);
	if (plan.part.pages) {
		wait_for(&plan, mapping);
		fr_governor_land(&job->job);
	}
	return 0;
}

/* The convoy has the governor's leave, and does the waiting. */
static int ride(struct fr_file_job *job, struct address_space *mapping, struct file *file)
{
	const struct fr_actor *actor = job->job.actor;
	const u32 pages = job->extents->count;
	struct plan plan = { { .span = pages, .pages = pages, .requests = 1 }, { *job->extents } };

	if (fr_budget_room(actor->account, actor->memcg, pages) < pages)
		return -EDQUOT;
	fr_budget_charge(actor->account, pages);
	send(&plan, mapping, file);
	plan.part.anchor = fr_folios_anchor(mapping, 0);
	plan.part.requests = fr_convoy_board(&job->job, mapping, pages);
	plan.part.cost = fr_cost(fr_governor_price(&job->job), load_of(&plan.part));
	fr_count_by(requests_merged, 1 - plan.part.requests);
	fr_ledger_add(job->entry, &plan.part);
	return 0;
}

bool fr_file_job_meets_writer(const struct fr_file_job *job, const struct inode *inode)
{
	return fr_known_has_writer(inode, job->entry ? fr_ledger_is_shared(job->entry) : job->guess.writes);
}

/* Pages would be in the way of a direct writer, and of whoever has deleted or cut the file. */
static int may_read(struct fr_file_job *job, const struct path *path, const struct inode *inode)
{
	if (!inode->i_nlink || i_size_read(inode) < job->size)
		return -ENOENT;
	return fr_file_job_meets_writer(job, inode) ? -ETXTBSY : fr_queue_may_wait(&job->job, path);
}

int fr_fly(struct fr_file_job *job, const struct path *path, struct file *file)
{
	struct inode *inode = d_real_inode(path->dentry);
	struct fr_grant grant;
	int error = 0;

	if (job->job.convoy)
		return may_read(job, path, inode) ?: ride(job, inode->i_mapping, file);
	job->job.pass.place = 0;
	for (bool begun = false; !error && job->next < job->guess.nr_extents; begun = true) {
		const bool opened = fr_ledger_is_claimed(job->entry);

		if (begun && opened)
			fr_ledger_audit(0);
		if (!fr_governor_grant(&job->job, begun, opened, &grant))
			return -ERESTART;
		if (begun)
			fr_queue_kick();
		error = may_read(job, path, inode) ?:
			fly_once(job, inode->i_mapping, file, &grant);
	}
	return error;
}
