// SPDX-License-Identifier: GPL-2.0
/*
 * A probability can be wrong, so a second rule holds whatever a source believes:
 *
 *	cost of what is read and not yet used <= allowance + most of the wait saved
 *
 * Both sides halve each second.  So a source that is always wrong costs its
 * allowance and then under 1% of the time, one that is right runs as far ahead as
 * it likes, and one that turns wrong gives back no more than it has gained.
 *
 * The stake is kept as an amount, not as a cost, so that what went out at the
 * price of a burst is charged in full once the cap shows.  The storage's time in it
 * counts twice: a flight sees the queue that it meets, but not the one that it leaves.
 */
#include "credit.h"

#define MS		1000000ULL
#define ALLOWANCE	(11 * MS)
#define ONE		256ULL
/* Eight of these steps halve a sum. */
#define STEP		(125 * MS)
#define FADE		12
#define FORGOTTEN	(16000 * MS)
/* Reading that is done while the program computes is a few files ahead at most. */
#define MOST_SLACK	(100 * MS)
/* Even a program that only waits may lose this share of its reading time. */
#define TOLERANCE	32

/* The kernel itself reads this much at a file's first read. */
#define FIRST_BLOCKS	4U
/* A file up to this size is most often read whole. */
#define WHOLE_BLOCKS	16

void fr_credit_fade(struct fr_credit *credit, u64 now)
{
	if (now > credit->faded + FORGOTTEN)
		*credit = (struct fr_credit){ .faded = now };
	for (; now >= credit->faded + STEP; credit->faded += STEP) {
		credit->requests -= div64_u64(credit->requests, FADE);
		credit->blocks -= div64_u64(credit->blocks, FADE);
		credit->earned -= div64_u64(credit->earned, FADE);
		credit->owed -= min(credit->owed, STEP / TOLERANCE);
	}
}

s64 fr_credit_left(struct fr_credit *credit, const struct fr_lane *lane, u64 now)
{
	struct fr_load stake;

	fr_credit_fade(credit, now);
	stake = (struct fr_load){ (credit->requests + ONE / 2) / ONE, (credit->blocks + ONE / 2) / ONE };
	return (s64)(ALLOWANCE + credit->earned) -
	       (s64)(fr_cost(lane->price, stake) + fr_lane_occupancy(lane, stake));
}

/* There is a little more, so that one wrong source leaves a start to a right one. */
s64 fr_credit_left_in_common(struct fr_credit *credit, const struct fr_lane *lane, u64 now)
{
	return fr_credit_left(credit, lane, now) + (s64)ALLOWANCE / 4;
}

u64 fr_credit_reserve(const struct fr_credit *credit)
{
	return (ALLOWANCE + credit->earned) / 4;
}

void fr_credit_stake(struct fr_credit *credit, struct fr_load load)
{
	credit->requests += load.requests * ONE;
	credit->blocks += load.blocks * ONE;
}

void fr_credit_release(struct fr_credit *credit, struct fr_load load)
{
	credit->requests -= min(credit->requests, load.requests * ONE);
	credit->blocks -= min(credit->blocks, load.blocks * ONE);
}

void fr_credit_ran(struct fr_credit *credit, u64 time)
{
	credit->slack = min(credit->slack + time, MOST_SLACK);
}

static u64 save(struct fr_credit *credit, u64 time)
{
	credit->earned += time - time / 4;
	credit->owed -= min(credit->owed, time);
	return time;
}

u64 fr_credit_spare(struct fr_credit *credit, const struct fr_lane *lane, u32 trips)
{
	return save(credit, trips * lane->latency);
}

/* Latency is saved by reading side by side.  The storage's own time is saved only during slack. */
u64 fr_credit_earn(struct fr_credit *credit, const struct fr_lane *lane, struct fr_load load,
		   bool late)
{
	const u64 occupancy = fr_lane_occupancy(lane, load), hidden = min(occupancy, credit->slack);
	u64 saved = fr_lane_wait(lane, load) - occupancy + hidden;

	if (late)
		saved -= min(saved, lane->latency / 2);
	credit->slack -= hidden;
	credit->earned += fr_cost(lane->price, load) / TOLERANCE;
	return save(credit, saved);
}

/*
 * A silent source has no uses to earn from, however right it is.  So it gets the slack
 * that its guess would have filled.  A program that only waits has none, and risks nothing.
 */
u64 fr_credit_foreseen(struct fr_credit *credit, const struct fr_lane *lane)
{
	const u64 time = min(credit->slack, fr_lane_wait(lane, (struct fr_load){ 1, FIRST_BLOCKS }));

	credit->slack -= time;
	credit->earned += time;
	return time;
}

void fr_credit_tasted(struct fr_credit *credit, u32 fetched, u32 used)
{
	credit->appetite = used < fetched ? used : max(credit->appetite, 8 * used);
}

u32 fr_credit_head(const struct fr_credit *credit, u64 size)
{
	return credit->appetite ?: size <= WHOLE_BLOCKS ? WHOLE_BLOCKS : FIRST_BLOCKS;
}
