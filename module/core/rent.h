/* SPDX-License-Identifier: GPL-2.0 */
/* When the misses in a file, or a set of files, have paid for reading the rest. */
#ifndef FR_RENT_H
#define FR_RENT_H

#include "credit.h"

/**
 * struct fr_rent - what one thing's misses have cost; all zeroes is a clean slate
 * @waited: how long the program had no CPU between them, in nanoseconds
 * @trips: how many times it waited for storage
 * @lent: how much of that has been turned into credit
 * @asked: how much had been paid when the rest was last guessed
 */
struct fr_rent {
	u64 waited;
	u64 trips;
	u64 lent;
	u64 asked;
};

/* So much @time has gone by, on a lane of that @latency. */
void fr_rent_age(struct fr_rent *rent, u64 time, u64 latency);

/* Lends to @credit if a purchase is due or under way.  Returns whether to guess the @rest now. */
bool fr_rent_or_buy(struct fr_rent *rent, struct fr_credit *credit, const struct fr_lane *lane,
		    struct fr_load rest);

#endif
