/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A data set: the files of one extension in a folder, or in the folders beside it too,
 * that a program reads in no order.  Its misses are rent, and this says when they call
 * for a look at the set, and what the rest would cost.
 */
#ifndef FR_SET_H
#define FR_SET_H

#include "guess.h"
#include "rent.h"

/* Fewer misses are a sample, a start or a build. */
#define FR_SET_MISSES	64U
/* So many files show how the program reads them, each so many misses after its own. */
#define FR_SET_TASTES	4U

enum fr_set_scope { FR_SET_NONE, FR_SET_FOLDER, FR_SET_FOLDERS };

enum fr_set_step {
	FR_SET_WAIT,
	FR_SET_TASTE,	/* see how much of a file was read */
	FR_SET_COUNT,	/* go on with the census */
	FR_SET_PRICE,	/* all is known, and the governor decides */
	FR_SET_LEAVE,	/* it does not fit in memory, or its files are not read */
};

/**
 * struct fr_census - what workers have found out
 * @files: counted so far
 * @complete: that is all of them
 * @tastes: how many files were looked at
 * @read: the blocks that the program had read of those, from their starts
 * @size: and that they have
 */
struct fr_census {
	u32 files;
	bool complete;
	u32 tastes;
	u64 read;
	u64 size;
};

/**
 * struct fr_set - all zeroes is a clean slate
 * @scope: what the set is, once there are misses enough to tell
 * @folder: the hash of the last miss's
 * @misses: so far
 * @hops: how many of those were in another folder than the one before
 * @streak: and how many of the last were not
 * @missed: when the last was, in milliseconds
 * @computed: CPU time that the clock has yet to show
 * @rent: paid
 */
struct fr_set {
	enum fr_set_scope scope;
	u64 folder;
	u32 misses;
	u32 hops;
	u32 streak;
	u32 missed;
	u64 computed;
	struct fr_rent rent;
};

/* Equal for names that may be of one set. */
u64 fr_set_key(struct fr_name path);

/* Counts a miss that came after @ran nanoseconds of computing.  It may begin a new set. */
void fr_set_miss(struct fr_set *set, const struct fr_touch *touch, u64 ran);

/* @room is in blocks. */
enum fr_set_step fr_set_step(const struct fr_set *set, const struct fr_census *census,
			     const struct fr_lane *lane, u64 room);

/* The files that have not been missed. */
struct fr_load fr_set_rest(const struct fr_set *set, const struct fr_census *census);

/* The most blocks to read of each. */
u32 fr_set_head(const struct fr_census *census);

#endif
