// SPDX-License-Identifier: GPL-2.0
/*
 * Files that were unpacked together mostly lie together.  Where requests are dear, a job
 * first finds its place on the disk and goes back in line.  By its next turn those that
 * stood behind it have done the same, and it takes along the ones that adjoin it.
 */
#include <linux/pagemap.h>

#include "base/bounds.h"
#include "fetch/convoy.h"
#include "fetch/folios.h"
#include "fetch/governor.h"

#define BLOCK_SECTORS_SHIFT (FR_BLOCK_SHIFT - SECTOR_SHIFT)

/* Where ext4 journals a file's data, its bmap() can stop all writers to flush the journal. */
static bool may_be_journalled(const struct inode *inode)
{
	return !inode->i_mapping->a_ops->migrate_folio;
}

/* A file in pieces passes for one in a row, and only costs a request more than it seems to. */
bool fr_convoy_place(struct fr_job *job, struct inode *inode, u32 pages)
{
	sector_t block = 0;

	if (may_be_journalled(inode) || bmap(inode, &block) || !block)
		return false;
	job->pass.place = block << (inode->i_blkbits - SECTOR_SHIFT);
	job->pass.sectors = pages << PAGE_SECTORS_SHIFT;
	return true;
}

static sector_t end_of(const struct fr_job *job)
{
	return job->pass.place + job->pass.sectors;
}

/* Returns whether any has joined. */
static bool grow(struct list_head *jobs, struct list_head *line, u64 *room)
{
	struct fr_job *job, *next;
	const u64 before = *room;
	u32 seen = 0;

	list_for_each_entry_safe(job, next, line, link) {
		if (++seen > FR_CONVOY_SEARCH)
			break;
		if (!job->pass.place || job->pass.sectors > *room)
			continue;
		if (job->pass.place == end_of(list_last_entry(jobs, struct fr_job, link)))
			list_move_tail(&job->link, jobs);
		else if (end_of(job) == list_first_entry(jobs, struct fr_job, link)->pass.place)
			list_move(&job->link, jobs);
		else
			continue;
		*room -= job->pass.sectors;
	}
	return *room < before;
}

void fr_convoy_gather(struct fr_convoy *convoy, struct fr_job *leader, struct list_head *line)
{
	struct fr_grant grant;
	u64 room;

	if (!leader->pass.place)
		return;
	fr_governor_grant(leader, false, false, &grant);
	room = div64_u64(min(max(grant.time, grant.price.request), grant.credit), grant.price.block);
	room = min_t(u64, room << BLOCK_SECTORS_SHIFT, FR_CONVOY_PAGES << PAGE_SECTORS_SHIFT);
	list_add(&leader->link, &convoy->jobs);
	while (grow(&convoy->jobs, line, &room))
		;
	if (list_is_singular(&convoy->jobs))
		list_del(&leader->link);
}

u32 fr_convoy_board(struct fr_job *job, struct address_space *mapping, u32 pages)
{
	struct folio *last = filemap_get_folio(mapping, pages - 1);
	struct fr_convoy *convoy = job->convoy;
	const struct fr_load load = { job->pass.place != convoy->end,
				      job->pass.sectors >> BLOCK_SECTORS_SHIFT };

	convoy->load = fr_load_add(convoy->load, load);
	convoy->end = end_of(job);
	if (!IS_ERR_OR_NULL(last)) {
		swap(last, convoy->last);
		if (last)
			folio_put(last);
	}
	return load.requests;
}

void fr_convoy_begin(struct fr_convoy *convoy)
{
	convoy->load = (struct fr_load){};
	convoy->end = 0;
	convoy->last = NULL;
	blk_start_plug(&convoy->plug);
}

/* The files have been let go of.  Whoever evicts one waits for its locked pages. */
void fr_convoy_land(struct fr_convoy *convoy, struct fr_job *leader)
{
	fr_governor_send(leader, convoy->load);
	blk_finish_plug(&convoy->plug);
	if (!convoy->last)
		return;
	fr_folio_wait(convoy->last);
	folio_put(convoy->last);
	fr_governor_land(leader);
}
