// SPDX-License-Identifier: GPL-2.0
#include "fixture.h"

static void finds_every_name(struct kunit *test)
{
	struct fr_model model;

	KUNIT_ASSERT_NULL(test, fr_fixture_open(fr_fixture_new(test), &model));
	for (u32 id = 0; id < FR_CHAIN; id++)
		KUNIT_EXPECT_EQ(test, fr_model_find(&model, fr_model_name(&model, id)), id);
	KUNIT_EXPECT_EQ(test, fr_model_find(&model, fr_name_of("/lib/007.c")), FR_NO_FILE);
	KUNIT_EXPECT_TRUE(test, fr_model_has_dir(&model, fr_name_of(FR_CHAIN_DIR "/lib")));
	KUNIT_EXPECT_FALSE(test, fr_model_has_dir(&model, fr_name_of(FR_CHAIN_DIR)));
}

static void refuses_damage(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	struct fr_model model;

	KUNIT_ASSERT_NULL(test, fr_fixture_open(fixture, &model));
	KUNIT_EXPECT_NOT_NULL(test, fr_model_open(&model, fixture, 0));
	KUNIT_EXPECT_NOT_NULL(test, fr_model_open(&model, fixture, sizeof(*fixture) - 1));
	fixture->network.embedding[77][7] ^= 1;
	KUNIT_EXPECT_NOT_NULL(test, fr_model_open(&model, fixture, sizeof(*fixture)));
}

#define EXPECT_REFUSED(member, value) do {					\
	typeof(fixture->member) saved = fixture->member;			\
										\
	fixture->member = (value);						\
	KUNIT_EXPECT_NOT_NULL(test, fr_fixture_open(fixture, &model));		\
	fixture->member = saved;						\
} while (0)

static void refuses_a_bad_header(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	struct fr_model model;

	EXPECT_REFUSED(header.version, FR_MODEL_VERSION + 1);
	EXPECT_REFUSED(header.count[FR_SECTION_LINKS], FR_CHAIN + (1U << 29));
	EXPECT_REFUSED(header.flags, 2);
	EXPECT_REFUSED(header.window, 0);
	EXPECT_REFUSED(header.table_share, 257);
	KUNIT_EXPECT_NULL(test, fr_fixture_open(fixture, &model));
}

static void refuses_what_points_outside(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	struct fr_model model;

	EXPECT_REFUSED(files[5].name, sizeof(fixture->names));
	EXPECT_REFUSED(files[5].name_length, 4000);
	EXPECT_REFUSED(files[5].links, 7);
	EXPECT_REFUSED(files[FR_CHAIN].extents, FR_CHAIN + 1);
	EXPECT_REFUSED(files[FR_CHAIN].lookups, 2);
	EXPECT_REFUSED(links[5].first, U32_MAX);
	EXPECT_REFUSED(links[FR_CHAIN - 1].count, 1);
	EXPECT_REFUSED(lookups[0], U32_MAX);
	EXPECT_REFUSED(order[5], FR_CHAIN);
	EXPECT_REFUSED(order[5], fixture->order[4]);
	EXPECT_REFUSED(names[5][0], 'x');
	KUNIT_EXPECT_NULL(test, fr_fixture_open(fixture, &model));
}

static void refuses_weights_that_could_overflow(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	struct fr_model model;

	for (u32 i = 0; i < 15; i++)
		fixture->outputs[9].weight[i] = -32768;
	EXPECT_REFUSED(outputs[9].weight[15], -32768);
	fixture->network.gate[2].bias[63] = S32_MAX - FR_INPUT_MAX;
	EXPECT_REFUSED(network.gate[2].weight[0][63][1], -2);
	KUNIT_EXPECT_NULL(test, fr_fixture_open(fixture, &model));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(finds_every_name),
	KUNIT_CASE(refuses_damage),
	KUNIT_CASE(refuses_a_bad_header),
	KUNIT_CASE(refuses_what_points_outside),
	KUNIT_CASE(refuses_weights_that_could_overflow),
	{}
};

static struct kunit_suite suite = { .name = "foreread-model", .test_cases = cases };

kunit_test_suite(suite);
