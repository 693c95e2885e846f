/* SPDX-License-Identifier: GPL-2.0 */
/* What goes into a source, and what comes out. */
#ifndef FR_GUESS_H
#define FR_GUESS_H

#include "path.h"

#define FR_LINEAGE	8
/* A directory with more entries is left alone. */
#define FR_MAX_LISTED	2048
/* Of a guess with more extents, the rest are left to a later one. */
#define FR_GUESS_EXTENTS 256U

/* How far to look, and how sure to be. */
struct fr_outlook {
	u32 window;
	s32 threshold;
};

/* Where there is no model to say. */
#define FR_PLAIN_OUTLOOK ((struct fr_outlook){ 24, 3 << (FR_LOGIT_BITS - 2) })

/**
 * struct fr_touch - an open of a file that was not cached, or that we fetched
 * @path: its name
 * @domain: equal for processes that see the same files at the same names
 * @lineage: the process, its parent and so on, ending early with a 0
 * @now: milliseconds, from any start
 * @missed: none of it was cached
 */
struct fr_touch {
	struct fr_name path;
	u64 domain;
	u64 lineage[FR_LINEAGE];
	u32 now;
	bool missed;
};

/**
 * struct fr_miss - a read or a fault that found no page; sizes are blocks
 * @file: stands for the file, and is never 0
 * @block: where
 * @length: how much the kernel reads for it
 * @size: of the file
 * @stored: how much of that is not holes
 * @cached: and how much is in the cache
 * @fault: it came through a mapping
 * @writes: the program has the file open for buffered writes too
 */
struct fr_miss {
	u64 file;
	u32 block;
	u32 length;
	u32 size;
	u32 stored;
	u32 cached;
	bool fault;
	bool writes;
};

enum fr_guess_kind { FR_GUESS_FILE, FR_GUESS_DIR, FR_GUESS_LOOKUP, FR_GUESS_KINDS };

/**
 * struct fr_guess - a name that a program may soon need; good only during the call
 * @kind: whether to read the name's data, list it, or only look it up
 * @path: the name
 * @extents: of a file, in the order of their use
 * @nr_extents: how many
 * @blocks: their size
 * @distance: in first touches; 0 for the touched file itself
 * @logit: of the probability that it is needed
 * @vague: nothing says how much of it matters, so @extents is a limit
 * @writes: see struct fr_miss
 * @file: likewise, if the program is reading the file already; or else 0
 * @grain: how many blocks each trip of the program's own would get, if it has no readahead
 * @pace: if not 0, the program has gone past a place once it has used one of so many blocks from there
 * @from: the first extent is wanted only from this block on
 */
struct fr_guess {
	enum fr_guess_kind kind;
	struct fr_name path;
	const struct fr_extent *extents;
	u32 nr_extents;
	u32 blocks;
	u32 distance;
	s32 logit;
	bool vague;
	bool writes;
	u64 file;
	u32 grain;
	u32 pace;
	u32 from;
};

/* Returns false if there is no room, and the guess may then be made again later. */
typedef bool fr_guess_fn(const struct fr_guess *guess, void *data);

#endif
