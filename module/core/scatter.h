/* SPDX-License-Identifier: GPL-2.0 */
/* Where in a file the misses fall that keep to no course.  All is in blocks. */
#ifndef FR_SCATTER_H
#define FR_SCATTER_H

#include "guess.h"

#define FR_SAMPLES	16U

/* A fair sample of all @misses, and whether any was a peek.  All zeroes is a clean slate. */
struct fr_scatter {
	u32 sample[FR_SAMPLES];
	u32 misses;
	bool peeked;
};

/* Whether it shows that the program looks into a file, and leaves most of it to later misses. */
bool fr_miss_is_peek(const struct fr_miss *miss);

void fr_scatter_note(struct fr_scatter *scatter, const struct fr_miss *miss);

/* The region of a file of @size that nearly all fall in, or an empty one if it is too soon to say. */
struct fr_extent fr_scatter_region(const struct fr_scatter *scatter, u32 size);

#endif
