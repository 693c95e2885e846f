/* SPDX-License-Identifier: GPL-2.0 */
/* Misses in one file that go one way: strides, skips and backward runs.  All is in blocks. */
#ifndef FR_COURSE_H
#define FR_COURSE_H

#include "guess.h"
#include "lane.h"

#define FR_COURSES	16

/**
 * struct fr_course - misses that lie in a row
 * @first: the first of them
 * @last: and the latest
 * @steps: between those, counting the ones that guesses have spared
 * @step: the size of the latest
 * @reach: how far from @first it has been guessed for
 * @length: of the longest recent read, or 0 if the slot is free
 * @seen: the count of all misses at the latest
 * @trips: how often the latest step waited for storage
 * @even: all steps are of one size
 * @fault: it reads through a mapping, so @length is only the kernel's guess
 */
struct fr_course {
	u32 first;
	u32 last;
	u32 steps;
	u32 step;
	u32 reach;
	u32 length;
	u32 seen;
	u8 trips;
	bool even;
	bool fault;
};

/* All zeroes is a clean slate. */
struct fr_courses {
	struct fr_course all[FR_COURSES];
	u32 misses;
};

/* @trips: since the last miss, and with this one.  Returns the course that it keeps to, or NULL. */
const struct fr_course *fr_courses_note(struct fr_courses *courses, const struct fr_miss *miss,
					u32 trips);

/* Whether it needs another guess. */
bool fr_course_is_due(const struct fr_course *course);

/* Makes that guess, of up to FR_GUESS_EXTENTS @extents.  It has none if no guess would pay. */
struct fr_guess fr_course_guess(struct fr_course *course, const struct fr_lane *lane, u32 size,
				struct fr_extent *extents);

#endif
