// SPDX-License-Identifier: GPL-2.0
#include "base/stats.h"
#include "fetch/evict.h"
#include "fetch/folios.h"
#include "fetch/walk.h"

/* With no extents, it is of all that the file has. */
struct eviction {
	struct fr_job job;
	u64 key;
	u32 nr_extents;
	struct fr_extent extents[];
};

static int evict(struct fr_job *job, const struct path *path)
{
	const struct eviction *eviction = container_of(job, struct eviction, job);
	struct inode *inode = d_real_inode(path->dentry);

	if (fr_lasting_key(inode) != eviction->key)
		return -ENOENT;
	for (const struct fr_extent *extent = eviction->extents;
	     extent < eviction->extents + eviction->nr_extents; extent++)
		invalidate_mapping_pages(inode->i_mapping, extent->first,
					 (pgoff_t)extent->first + extent->count - 1);
	if (!eviction->nr_extents) {
		if (atomic_read(&inode->i_readcount) || inode_is_open_for_write(inode) ||
		    fr_folios_foreign(inode->i_mapping))
			return 0;
		invalidate_mapping_pages(inode->i_mapping, 0, ULONG_MAX);
	}
	fr_count(files_given_up);
	return 0;
}

static int run(struct fr_job *job)
{
	return fr_walk_to(job, evict);
}

static struct fr_job *new_eviction(struct fr_name name, u64 key, const struct fr_extent *extents,
				   u32 count)
{
	static const struct fr_job_ops ops = { .run = run };
	struct eviction *eviction = fr_job_new(&ops, struct_size(eviction, extents, count), name);

	if (!eviction)
		return NULL;
	eviction->key = key;
	for (; eviction->nr_extents < count; eviction->nr_extents++)
		eviction->extents[eviction->nr_extents] = extents[eviction->nr_extents];
	return &eviction->job;
}

struct fr_job *fr_evict_unused(const struct fr_guess *guess, const struct inode *inode)
{
	return new_eviction(guess->path, fr_lasting_key(inode), guess->extents, guess->nr_extents);
}

struct fr_job *fr_evict_spent(struct fr_name name, u64 key)
{
	return new_eviction(name, key, NULL, 0);
}
