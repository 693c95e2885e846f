// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "status/status.h"

#define ROOM "budget_limit 4096\n"
#define COLD ROOM "first_touches 9\npredictions 9\n"

static const struct fr_status working = { .enabled = true, .armed = true, .model_files = 1 };

static const char *state_of(struct fr_status status, const char *counters)
{
	const char *state;

	fr_status_parse(&status, counters, "8:0 0 3300000 3000000 6000\n");
	state = fr_status_verdict(&status).state;
	fr_status_clear(&status);
	return state;
}

static void switches_come_before_counters(struct kunit *test)
{
	const char *good = COLD "files_used 1\nbytes_used 1\n";

	KUNIT_EXPECT_STREQ(test, state_of((struct fr_status){}, good), "off");
	KUNIT_EXPECT_STREQ(test, state_of((struct fr_status){ true }, good), "disarmed");
	KUNIT_EXPECT_STREQ(test, state_of((struct fr_status){ true, true }, COLD), "no_model");
	KUNIT_EXPECT_STREQ(test, state_of((struct fr_status){ true, true }, good), "helping");
	KUNIT_EXPECT_STREQ(test, state_of(working, good), "helping");
}

static void counters_name_the_obstacle(struct kunit *test)
{
	static const char *const expected[][2] = {
		{ "no_budget", "first_touches 9\n" },
		{ "no_budget", COLD "refused_budget 5\nrefused_cached 4\n" },
		{ "warm", ROOM "opens_seen 100\n" },
		{ "warm", COLD "refused_cached 9\nlookups 50\nrefused_missing 50\n" },
		{ "unfit", ROOM "first_touches 9\n" },
		{ "unfit", COLD "refused_missing 9\n" },
		{ "unsupported", COLD "refused_filesystem 9\n" },
		{ "refused", COLD "refused_for_a_new_reason 9\n" },
		{ "fetching", COLD "files_fetched 1\n" },
		{ "hurting", COLD "files_fetched 3\nbytes_used 1\ntime_saved_ns -30000000\n" },
		{ "held_back", COLD "files_fetched 3\nbytes_used 1\nrefused_credit 4\n" },
		{ "held_back", COLD "refused_price 4\n" },
		{ "helping", COLD "files_fetched 8\nfiles_used 7\nbytes_used 7\nrefused_price 9\n" },
		{ "helping", ROOM "source_streams_bytes_fetched 9\nsource_streams_bytes_used 8\n" },
		{ "helping", ROOM "source_crawls_time_saved_ns 5\ntime_saved_ns 5\n" },
		{ "wasteful", COLD "bytes_used 1\nsource_a_new_one_bytes_wasted 2\n" },
		{ "late", COLD "files_fetched 3\nbytes_used 1\nbytes_late 2\n" },
		{ "wasteful", COLD "files_fetched 3\nbytes_used 1\nbytes_wasted 2\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
		KUNIT_EXPECT_STREQ(test, state_of(working, expected[i][1]), expected[i][0]);
}

static void a_watch_subtracts_totals_only(struct kunit *test)
{
	struct fr_status before = {}, after = {};

	fr_status_parse(&before, "files_used 5\nbudget_held 7\nopens_seen 90\ntime_saved_ns 5\n", "");
	fr_status_parse(&after, "files_used 8\nbudget_held 9\nopens_seen 2\ntime_saved_ns -4\n", "");
	fr_status_subtract(&after, &before);
	KUNIT_EXPECT_EQ(test, fr_status_get(&after, "files_used"), 3);
	KUNIT_EXPECT_EQ(test, fr_status_get(&after, "budget_held"), 9);
	KUNIT_EXPECT_EQ(test, fr_status_get(&after, "opens_seen"), 2);
	KUNIT_EXPECT_EQ(test, fr_status_get(&after, "time_saved_ns"), -9);
	fr_status_clear(&before);
	fr_status_clear(&after);
}

static void metrics_are_labelled_by_source_and_model(struct kunit *test)
{
	static const char *const expected[] = {
		"# TYPE foreread_source_bytes_used_total counter\n"
		"foreread_source_bytes_used_total{source=\"model\"} 1\n"
		"foreread_source_bytes_used_total{source=\"a_new_one\"} 3\n",
		"gauge\nforeread_model_time_saved_seconds{model=\"team_a.1\"} -1.500000000\n",
		"counter\nforeread_inference_seconds_total 0.000000002\n",
	};
	struct fr_status status = { .models = fr_array_new(struct fr_in_use) };
	g_autofree char *text = nullptr;

	fr_status_parse(&status, "source_model_bytes_used 1\ninference_ns 2\n"
			"source_a_new_one_bytes_used 3\nteam_a.1 time_saved_ns -1500000000\n", "");
	text = fr_status_prometheus(&status, &status);
	for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
		KUNIT_EXPECT_TRUE(test, strstr(text, expected[i]));
	fr_status_clear(&status);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(switches_come_before_counters),
	KUNIT_CASE(counters_name_the_obstacle),
	KUNIT_CASE(a_watch_subtracts_totals_only),
	KUNIT_CASE(metrics_are_labelled_by_source_and_model),
	{}
};

static struct kunit_suite suite = { .name = "foreread-status", .test_cases = cases };

kunit_test_suite(suite);
