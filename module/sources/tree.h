/* SPDX-License-Identifier: GPL-2.0 */
/* Goes through a tree as a program would, from any place in it. */
#ifndef FR_TREE_H
#define FR_TREE_H

#include "base/bounds.h"
#include "core/trail.h"
#include "fetch/listing.h"

enum fr_tree_step { FR_TREE_NEXT, FR_TREE_ENTER, FR_TREE_STOP };

/**
 * struct fr_level - a directory on the way
 * @listing: its entries
 * @at: the entry that was visited last
 * @scouted: the entry up to which directories are being read ahead
 * @scouts: how many of those lie after @at
 * @length: of its name
 */
struct fr_level {
	struct fr_listing listing;
	struct list_head *at;
	struct list_head *scouted;
	u32 scouts;
	u32 length;
};

/**
 * struct fr_tree - a way through a tree; the caller sets the first six members
 * @job: that does the reading, within its mount
 * @order: of each directory's entries
 * @top: the length of the directory that is not left
 * @most_dirs: stop after reading so many
 * @scout: have the next few directories read meanwhile
 * @visit: told of each entry in turn; @path is good during the call
 * @dirs: read so far
 * @depth: how many of @levels are in use
 * @levels: outermost first
 * @path: of the entry at hand
 */
struct fr_tree {
	struct fr_job *job;
	enum fr_order order;
	u32 top;
	u32 most_dirs;
	bool scout;
	enum fr_tree_step (*visit)(struct fr_tree *tree, struct fr_name path, bool is_dir);
	u32 dirs;
	u32 depth;
	struct fr_level levels[FR_TREE_MAX_DEPTH];
	char path[FR_TRAIL_NAME];
};

/*
 * Visits what comes after @start, a name of less than FR_TRAIL_NAME bytes.
 * Returns false if that cannot be found in its directory.
 */
bool fr_tree_walk(struct fr_tree *tree, struct fr_name start);

#endif
