// SPDX-License-Identifier: GPL-2.0
/*
 * Reads in no order cannot be predicted, but they can be priced.  Each miss is rent,
 * and reading the rest at full bandwidth is buying.
 *
 * A purchase begins when the rent is half its price.  The rent is then lent as credit,
 * so whatever the program does next, it loses no more than it has paid already.  The
 * other half comes from further rent, and from what the first pages save.  While a
 * loan has not been repaid by savings, or by time, the program gets no other.
 *
 * What the program's own credit covers needs no loan, and is bought after fewer misses.
 * So one whose purchases have paid gets a small library at its first.
 */
#include "rent.h"

/* Jobs go stale, so the rest is guessed anew when the rent has doubled, or grown by this. */
#define RENEWAL	1000000000ULL
/* Such a purchase may cost so many times the trips so far. */
#define EARLY	4
/* Of a lane that has not been timed. */
#define LATENCY	1000000ULL
/* A program that waits for less than this share of its time saves up for no purchase. */
#define UPKEEP	8

/* Few of its misses are still to come, and the purchase would take the CPU that it needs. */
void fr_rent_age(struct fr_rent *rent, u64 time, u64 latency)
{
	const u64 trips = div64_u64(time, UPKEEP * (latency ?: LATENCY));

	if (!rent->lent && rent->trips)
		rent->trips -= min(trips, rent->trips - 1);
}

static bool is_affordable(const struct fr_rent *rent, struct fr_credit *credit,
			  const struct fr_lane *lane, struct fr_load rest)
{
	const u64 price = fr_cost(lane->price, rest);

	return price <= EARLY * rent->trips * (lane->latency ?: LATENCY) &&
	       (s64)price <= fr_credit_left(credit, lane, credit->faded);
}

bool fr_rent_or_buy(struct fr_rent *rent, struct fr_credit *credit, const struct fr_lane *lane,
		    struct fr_load rest)
{
	const u64 paid = lane->latency ? min(rent->waited, rent->trips * lane->latency) : rent->waited;
	const u64 price = fr_lane_hope(lane, rest);

	/* It is complete, or else the pages do not stay. */
	if (rent->lent > 4 * price) {
		*rent = (struct fr_rent){};
		return false;
	}
	if (!rent->lent && (2 * paid < price || credit->owed)) {
		if (rent->asked || !is_affordable(rent, credit, lane, rest))
			return false;
	} else if (fr_lane_is_known(lane) && paid > rent->lent) {
		/* Until the lane is known the allowance pays for a taste, which shows the price. */
		rent->asked = rent->lent ? rent->asked : 0;
		credit->earned += paid - rent->lent;
		credit->owed += paid - rent->lent;
		rent->lent = paid;
	}
	if (rent->asked && paid < rent->asked + min(rent->asked, RENEWAL))
		return false;
	rent->asked = paid | 1;
	return true;
}
