// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/budget.h"

#define WINDOW 32

static void greedy_users_get_equal_shares(struct kunit *test)
{
	for (u64 users = 1; users <= 4; users++) {
		u64 held[4] = {}, total = 0;

		for (u32 turn = 0; turn < 5000; turn++) {
			u64 taken = min(fr_fair_room(600, total, held[turn % users]), 1ULL);

			held[turn % users] += taken;
			total += taken;
		}
		for (u32 user = 0; user < users; user++)
			KUNIT_EXPECT_EQ(test, held[user], 600 / (users + 1));
		KUNIT_EXPECT_GT(test, fr_fair_room(600, total, 0), 0);
	}
}

static void settle(struct fr_score *score, u32 files, enum fr_outcome outcome)
{
	while (files--) {
		fr_score_fetched(score, 1);
		fr_score_settled(score, 1, outcome);
	}
}

static struct fr_outlook outlook(struct fr_score *score, u32 shortages, u32 now)
{
	return fr_score_outlook(score, (struct fr_outlook){ WINDOW, 0 }, shortages, now);
}

static void late_fetches_widen_the_window(struct kunit *test)
{
	struct fr_score score = {};

	settle(&score, 200, FR_USED);
	KUNIT_EXPECT_EQ(test, outlook(&score, 0, 0).window, WINDOW);
	settle(&score, 200, FR_LATE);
	KUNIT_EXPECT_GT(test, outlook(&score, 0, 0).window, 2 * WINDOW);
	KUNIT_EXPECT_LT(test, outlook(&score, FR_SHORT_OF_MEMORY, 0).window, WINDOW);
	KUNIT_EXPECT_LT(test, outlook(&score, FR_SHORT_OF_CPU, 0).window, WINDOW);
}

static void waste_narrows_it_until_time_has_passed(struct kunit *test)
{
	struct fr_score score = {};

	settle(&score, 1000, FR_WASTED);
	KUNIT_EXPECT_LT(test, outlook(&score, 0, 0).window, WINDOW / 4);
	KUNIT_EXPECT_GT(test, outlook(&score, 0, 0).threshold, 0);
	KUNIT_EXPECT_EQ(test, outlook(&score, 0, 60000).window, WINDOW);
	KUNIT_EXPECT_EQ(test, outlook(&score, 0, 60000).threshold, 0);
}

static void fetches_that_pile_up_narrow_it_at_once(struct kunit *test)
{
	struct fr_score score = {};

	for (u32 i = 0; i < 1000; i++)
		fr_score_fetched(&score, 1);
	KUNIT_EXPECT_LT(test, outlook(&score, 0, 0).window, WINDOW / 4);
	for (u32 i = 0; i < 1000; i++)
		fr_score_settled(&score, 1, FR_USED);
	KUNIT_EXPECT_EQ(test, outlook(&score, 0, 0).window, WINDOW);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(greedy_users_get_equal_shares),
	KUNIT_CASE(late_fetches_widen_the_window),
	KUNIT_CASE(waste_narrows_it_until_time_has_passed),
	KUNIT_CASE(fetches_that_pile_up_narrow_it_at_once),
	{}
};

static struct kunit_suite suite = { .name = "foreread-budget", .test_cases = cases };

kunit_test_suite(suite);
