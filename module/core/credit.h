/* SPDX-License-Identifier: GPL-2.0 */
/* How much one source may risk for one program on one lane.  Times are nanoseconds. */
#ifndef FR_CREDIT_H
#define FR_CREDIT_H

#include "lane.h"

/**
 * struct fr_credit - all zeroes is a clean slate
 * @requests: at stake: read, and not yet seen to be used; fixed-point
 * @blocks: likewise
 * @earned: from the wait that used guesses saved
 * @owed: what was lent for a purchase, and has not been saved since; see rent.c
 * @slack: how long the program has lately computed, during which reading is free
 * @faded: when the first four last did
 * @appetite: how many blocks the program reads of a file, or 0 if that is not known
 */
struct fr_credit {
	u64 requests;
	u64 blocks;
	u64 earned;
	u64 owed;
	u64 slack;
	u64 faded;
	u32 appetite;
};

void fr_credit_fade(struct fr_credit *credit, u64 now);

/* How much more cost may be put at stake; 0 or less silences the source. */
s64 fr_credit_left(struct fr_credit *credit, const struct fr_lane *lane, u64 now);

/* The same for a credit that sums those of many programs, which would each bring an allowance. */
s64 fr_credit_left_in_common(struct fr_credit *credit, const struct fr_lane *lane, u64 now);

/* What a file that is not yet open must leave of that, so that one wrong giant starves no others. */
u64 fr_credit_reserve(const struct fr_credit *credit);

void fr_credit_stake(struct fr_credit *credit, struct fr_load load);
void fr_credit_release(struct fr_credit *credit, struct fr_load load);

/* The program has had a CPU for this long. */
void fr_credit_ran(struct fr_credit *credit, u64 time);

/* The program has used @load, after waiting for it if @late.  Returns the wait saved. */
u64 fr_credit_earn(struct fr_credit *credit, const struct fr_lane *lane, struct fr_load load,
		   bool late);

/* By itself it would have made so many more @trips than we did.  Returns the wait saved. */
u64 fr_credit_spare(struct fr_credit *credit, const struct fr_lane *lane, u32 trips);

/* The program has missed a file whose guess was waiting for credit.  Returns what that earns. */
u64 fr_credit_foreseen(struct fr_credit *credit, const struct fr_lane *lane);

/* Of a file's first @fetched blocks, the program has read @used. */
void fr_credit_tasted(struct fr_credit *credit, u32 fetched, u32 used);

/* How many blocks to read of a file of @size that nothing is known of. */
u32 fr_credit_head(const struct fr_credit *credit, u64 size);

#endif
