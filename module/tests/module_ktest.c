// SPDX-License-Identifier: GPL-2.0
/* Cases for the parts that exist only in the kernel. */
#include "base/params.h"
#include "control/upload.h"
#include "fetch/ledger.h"
#include "fixture.h"
#include "sources/store.h"

static int upload(const void *writer, const struct fr_fixture *fixture, size_t from, size_t end)
{
	int result = 0;

	for (size_t count; !result && from < end; from += count) {
		count = min_t(size_t, end - from, from < 200 ? 7 : PAGE_SIZE);
		result = fr_upload_write(writer, false, (const char *)fixture + from, (loff_t)from,
					 count);
	}
	return result;
}

static u64 checksum_in_use(void)
{
	struct fr_loaded *loaded = fr_store_get();
	u64 checksum = loaded ? loaded->model.header->checksum : 0;

	fr_store_put(loaded);
	return checksum;
}

static void only_a_whole_upload_is_swapped_in(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	struct fr_model model;
	u64 first;

	KUNIT_ASSERT_NULL(test, fr_fixture_open(fixture, &model));
	first = fixture->header.checksum;
	KUNIT_EXPECT_EQ(test, upload(test, fixture, 0, sizeof(*fixture)), 0);

	fixture->header.window++;
	KUNIT_EXPECT_EQ(test, upload(test, fixture, 0, sizeof(*fixture)), -EINVAL);
	KUNIT_ASSERT_NULL(test, fr_fixture_open(fixture, &model));
	KUNIT_EXPECT_EQ(test, upload(test, fixture, 0, 9000), 0);
	KUNIT_EXPECT_EQ(test, upload(fixture, fixture, 0, 9000), 0);
	KUNIT_EXPECT_EQ(test, upload(test, fixture, 9000, sizeof(*fixture)), -EBUSY);
	KUNIT_EXPECT_EQ(test, checksum_in_use(), first);

	KUNIT_EXPECT_EQ(test, upload(fixture, fixture, 9000, sizeof(*fixture)), 0);
	KUNIT_EXPECT_EQ(test, checksum_in_use(), fixture->header.checksum);
}

static void the_budget_is_shared_and_comes_back(struct kunit *test)
{
	const struct fr_account one = { 1, 1 }, other = { 2, 2 };
	const unsigned long saved = fr_params.budget;

	fr_params.budget = 1000;
	KUNIT_EXPECT_EQ(test, fr_budget_take(one, NULL, 5000), 500);
	KUNIT_EXPECT_EQ(test, fr_budget_take(one, NULL, 1), 0);
	KUNIT_EXPECT_EQ(test, fr_budget_take(other, NULL, 5000), 250);
	fr_budget_return(one, 500);
	fr_budget_return(other, 250);
	KUNIT_EXPECT_EQ(test, fr_quota_held(FR_PAGES), 0);
	fr_params.budget = saved;
}

static struct kunit_case cases[] = {
	KUNIT_CASE(only_a_whole_upload_is_swapped_in),
	KUNIT_CASE(the_budget_is_shared_and_comes_back),
	{}
};

static struct kunit_suite suite = { .name = "foreread-module", .test_cases = cases };

kunit_test_suite(suite);
