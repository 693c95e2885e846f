// SPDX-License-Identifier: GPL-2.0
#include <linux/swap.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/params.h"
#include "base/stats.h"
#include "fetch/convoy.h"
#include "fetch/evict.h"
#include "fetch/fetch.h"
#include "fetch/flight.h"
#include "fetch/governor.h"
#include "fetch/holes.h"
#include "fetch/known.h"
#include "fetch/listing.h"
#include "fetch/open.h"
#include "fetch/queue.h"
#include "fetch/walk.h"

#define BLOCKS_PER_PAGE (PAGE_SIZE >> FR_BLOCK_SHIFT)

static pgoff_t last_page(const struct fr_extent *extent)
{
	return (pgoff_t)extent->first + extent->count - 1;
}

/*
 * Turns the job's extents into pages that exist, no more than @most, and joins those
 * whose gap costs less than a request.  Returns how many pages.
 */
static unsigned long clip(struct fr_file_job *job, u64 size, unsigned long most)
{
	const struct fr_price price = fr_governor_price(&job->job);
	const u64 gap = div64_u64(price.request / 2, price.block * BLOCKS_PER_PAGE);
	struct fr_extent *last = NULL;
	unsigned long pages = 0;

	for (u32 i = 0; i < job->guess.nr_extents; i++) {
		const struct fr_extent *extent = &job->extents[i];
		u64 first = extent->first / BLOCKS_PER_PAGE;
		u64 end = DIV_ROUND_UP_ULL((u64)extent->first + extent->count, BLOCKS_PER_PAGE);
		const bool joins = last && first - (last_page(last) + 1) <= gap;

		if (joins && first < size)
			first = last_page(last) + 1;
		end = min3(end, size, first + most - pages);
		if (end <= first)
			continue;
		if (joins) {
			last->count += end - first;
		} else {
			last = last ? last + 1 : job->extents;
			*last = (struct fr_extent){ first, end - first };
		}
		pages += end - first;
	}
	job->guess.nr_extents = last ? last - job->extents + 1 : 0;
	return pages;
}

static unsigned long visit_cached(const struct fr_file_job *job, struct address_space *mapping,
				  void (*fn)(struct folio *folio))
{
	unsigned long pages = 0;

	for (u32 i = 0; i < job->guess.nr_extents && mapping->nrpages; i++)
		pages += fr_folios_visit(mapping, job->extents[i].first,
					 last_page(&job->extents[i]), fn);
	return pages;
}

/* The classic LRU spares a folio after two accesses, and MGLRU once its count is full. */
static void keep(struct folio *folio)
{
	for (int i = 0; i <= 1 << LRU_REFS_WIDTH; i++)
		folio_mark_accessed(folio);
}

/* Keeping an earlier guess would make it pass for used. */
static void keep_if_used(struct folio *folio)
{
	if (fr_folio_is_used(folio))
		keep(folio);
}

/* Only where the file had no pages are all those in the extents ours to evict. */
static struct fr_job *make_undo(const struct fr_file_job *job, const struct inode *inode)
{
	if (inode->i_mapping->nrpages || job->guess.file || !READ_ONCE(fr_params.replace) ||
	    fr_ledger_pending() >= FR_MAX_UNDOS)
		return NULL;
	return fr_evict_unused(&job->guess, inode);
}

/* Decides what to read of @inode, and returns 0 if that is anything. */
static int size_up(struct fr_file_job *job, const struct path *path, struct inode *inode)
{
	const u64 size = DIV_ROUND_UP_ULL(job->size, PAGE_SIZE);
	struct address_space *mapping = inode->i_mapping;
	unsigned long most = FR_FILE_MAX_PAGES, wanted;

	if (job->guess.vague)
		most = DIV_ROUND_UP(fr_governor_head(&job->job, size * BLOCKS_PER_PAGE),
				    BLOCKS_PER_PAGE);
	wanted = clip(job, size, most);
	if (mapping->nrpages && !job->guess.file && READ_ONCE(fr_params.replace) &&
	    fr_memory_is_tight(fr_memory_of_cgroup(job->job.actor->memcg)) &&
	    !fr_fs_allows(inode->i_sb, FR_FS_REMOTE) && !path_permission(path, MAY_READ) &&
	    visit_cached(job, mapping, fr_known_may_have(inode) ? keep_if_used : keep))
		fr_count(files_kept);
	if (mapping->nrpages >= size)
		return -EALREADY;
	job->guess.blocks = (wanted - visit_cached(job, mapping, NULL)) * BLOCKS_PER_PAGE;
	return job->guess.blocks ? 0 : -EALREADY;
}

/* A convoy's riders are read whole, and are not needed at once. */
static bool may_ride(const struct fr_file_job *job, const struct inode *inode)
{
	return job->guess.distance && job->guess.nr_extents == 1 && !job->extents->first &&
	       job->extents->count <= FR_RIDER_PAGES && !inode->i_mapping->nrpages &&
	       job->extents->count == DIV_ROUND_UP_ULL(job->size, PAGE_SIZE) &&
	       fr_governor_favours_merging(&job->job);
}

/* Returns 0 if the job is to begin reading now. */
static int decide(struct fr_file_job *job, const struct path *path, struct inode *inode)
{
	struct fr_load load;
	int error;

	if (job->placed) {
		error = inode->i_mapping->nrpages ? -EALREADY : 0;
	} else {
		error = fr_holes_skip(job, path) ?: size_up(job, path, inode);
		job->placed = !error && may_ride(job, inode) && !path_permission(path, MAY_READ) &&
			      fr_convoy_place(&job->job, inode, job->extents->count);
		error = job->placed ? -ERESTART : error;
	}
	if (error)
		return error;
	if (!fr_budget_room(job->job.actor->account, job->job.actor->memcg, 1))
		return -EDQUOT;
	load = (struct fr_load){ job->guess.nr_extents, job->guess.blocks };
	return job->job.convoy || fr_governor_pays(&job->job, load, job->guess.logit) ? 0 : -ERANGE;
}

static int enter(struct fr_file_job *job, struct inode *inode, int own_opens)
{
	struct fr_entry *entry = fr_ledger_open(&job->job, inode, &job->guess, make_undo(job, inode));

	if (IS_ERR(entry))
		return PTR_ERR(entry);
	job->entry = entry;
	fr_known_add(inode);
	/* Its opener has missed the entry, which must not be left over. */
	if (!job->guess.file && atomic_read(&inode->i_readcount) > own_opens)
		fr_ledger_claim(inode, false);
	return 0;
}

/* An open file would fail a lease that another program asks for, so a disk gets none. */
static int open_and_read(struct fr_file_job *job, const struct path *path, struct inode *inode)
{
	struct fr_opened opened = {};
	int error = fr_fs_allows(inode->i_sb, FR_FS_REMOTE) ? fr_open(&job->job, path, &opened) :
		    path_permission(path, MAY_READ | MAY_OPEN);

	if (error)
		return error;
	error = job->entry ? 0 : enter(job, inode, !!opened.file);
	error = error ?: fr_fly(job, path, opened.file);
	if (opened.file)
		fr_close(&opened);
	return error;
}

static int fetch_file(struct fr_job *job, const struct path *path)
{
	struct fr_file_job *file = container_of(job, struct fr_file_job, job);
	struct inode *inode = d_real_inode(path->dentry);
	int error;

	if (!d_is_reg(path->dentry))
		return -EBADFD;
	/* Only an open sets up the checking and the decrypting. */
	if (IS_DAX(inode) || IS_VERITY(inode) || IS_ENCRYPTED(inode) ||
	    !inode->i_mapping->a_ops->readahead || !fr_fs_reads_ahead(inode))
		return -EXDEV;
	if (fr_file_job_meets_writer(file, inode))
		return -ETXTBSY;
	if (file->entry ? !fr_ledger_is_of(file->entry, inode) :
	    file->guess.file && file->guess.file != fr_inode_key(inode))
		return -ENOENT;
	/* It has waited in the line of the device that its trigger was on. */
	if (job->pass.device != fr_fs_device(inode->i_sb)) {
		job->pass.device = fr_fs_device(inode->i_sb);
		return -ERESTART;
	}
	file->size = file->size ?: i_size_read(inode);
	error = file->entry ? 0 : decide(file, path, inode);
	if (error)
		return error;
	/* A file can have several names, and would be counted for each. */
	if (!fr_queue_reserve(job, inode, !file->entry && !file->guess.file))
		return -EALREADY;
	return open_and_read(file, path, inode);
}

static void release_file(struct fr_job *job)
{
	struct fr_entry *entry = container_of(job, struct fr_file_job, job)->entry;

	if (entry)
		fr_ledger_close(entry);
}

static int run_file(struct fr_job *job)
{
	return fr_walk_to(job, fetch_file);
}

static int run_name(struct fr_job *job)
{
	return fr_walk_to(job, NULL);
}

static int run_dir(struct fr_job *job)
{
	int error = fr_listing_read(job, job->name, NULL);

	if (!error)
		fr_count(dirs_listed);
	return error;
}

static const struct fr_job_ops kinds[FR_GUESS_KINDS] = {
	[FR_GUESS_FILE] = { .run = run_file, .release = release_file },
	[FR_GUESS_DIR] = { .run = run_dir, .only_names = true },
	[FR_GUESS_LOOKUP] = { .run = run_name, .only_names = true },
};

static struct fr_job *file_job_for(const struct fr_guess *guess)
{
	struct fr_file_job *file = fr_job_new(&kinds[FR_GUESS_FILE],
					      struct_size(file, extents, fr_holes_room(guess)), guess->path);

	if (!guess->file)
		fr_count(predictions);
	if (!file)
		return NULL;
	file->guess = *guess;
	file->guess.nr_extents = min(guess->nr_extents, FR_GUESS_EXTENTS);
	file->guess.path = file->job.name;
	file->guess.extents = memcpy(file->extents, guess->extents,
				     flex_array_size(file, extents, file->guess.nr_extents));
	if (guess->from) {
		file->extents->count -= guess->from - file->extents->first;
		file->extents->first = guess->from;
	}
	return &file->job;
}

struct fr_job *fr_fetch_job(const struct fr_guess *guess)
{
	struct fr_job *job = guess->kind == FR_GUESS_FILE ? file_job_for(guess) :
			     fr_job_new(&kinds[guess->kind], sizeof(*job), guess->path);

	if (guess->kind == FR_GUESS_LOOKUP)
		fr_count(lookups);
	if (job)
		job->pass.distance = guess->distance;
	return job;
}

bool fr_fetch_spawn(const struct fr_guess *guess, void *parent)
{
	return fr_queue_spawn(fr_fetch_job(guess), parent);
}
