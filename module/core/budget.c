// SPDX-License-Identifier: GPL-2.0
#include "budget.h"

/* Outcomes fade with time and with newer ones, so a bad spell ends by itself. */
#define HALF_LIFE_MS	8000
#define MEMORY		2048
/* This much may be waiting for its open before it counts as wasted. */
#define PATIENCE	384U
/* As if this much had been used, so that a few outcomes change little. */
#define CREDIT		64
#define MIN_WINDOW	2U

/* A file weighs one, and one more for each 256 KiB. */
static u32 weight(u32 blocks)
{
	return 1 + blocks / 64;
}

static void fade(struct fr_score *score, u32 halvings)
{
	for (u32 i = 0; i < FR_OUTCOMES; i++)
		score->outcomes[i] >>= min(halvings, 31U);
}

void fr_score_fetched(struct fr_score *score, u32 blocks)
{
	score->pending += weight(blocks);
}

void fr_score_settled(struct fr_score *score, u32 blocks, enum fr_outcome outcome)
{
	score->pending -= weight(blocks);
	score->outcomes[outcome] += weight(blocks);
	if (score->outcomes[outcome] > MEMORY)
		fade(score, 1);
}

struct fr_outlook fr_score_outlook(struct fr_score *score, struct fr_outlook base,
				   u32 shortages, u32 now)
{
	u32 window = base.window, good, bad;

	if (now - score->aged >= HALF_LIFE_MS) {
		fade(score, (now - score->aged) / HALF_LIFE_MS);
		score->aged = now;
	}
	good = CREDIT + score->outcomes[FR_USED] + score->outcomes[FR_LATE];
	bad = score->outcomes[FR_WASTED] + max(score->pending, PATIENCE) - PATIENCE;

	if (bad > good) {
		window = window * good / bad / 2;
		base.threshold += (1 + ilog2(bad / good)) << FR_LOGIT_BITS;
	} else if (!shortages) {
		window += window * 3 * score->outcomes[FR_LATE] / good;
	}
	if (shortages & FR_SHORT_OF_MEMORY)
		window -= window / 4;
	if (shortages & FR_SHORT_OF_CPU)
		window /= 2;
	base.window = max(window, MIN_WINDOW);
	return base;
}
