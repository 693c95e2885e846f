// SPDX-License-Identifier: GPL-2.0
/*
 * This suite runs in the kernel and in user space.  Each engine in each place
 * must reach the same digests, which also pins what a stored model means.
 */
#include "../core/gru.h"
#include "fixture.h"

#define USUAL_DIGEST	0x468b1e99f3602ccaULL
#define EXTREME_DIGEST	0x114a908e4702be96ULL
#define CANDIDATES	37

static s16 within(u64 *seed, s32 limit)
{
	return (s16)((s32)(fr_fixture_random(seed) % (2 * limit + 1)) - limit);
}

static s16 at_either_end(u64 *seed, s32 limit)
{
	return (s16)(fr_fixture_random(seed) % 2 ? limit : -limit);
}

static void fill(s16 *values, size_t bytes, s16 (*draw)(u64 *, s32), u64 *seed, s32 limit)
{
	for (size_t i = 0; i < bytes / sizeof(*values); i++)
		values[i] = draw(seed, limit);
}

static u64 digest(struct kunit *test, const struct fr_model *model, const struct fr_engine *engine)
{
	struct fr_state state = {};
	u32 candidates[CANDIDATES];
	s32 logits[CANDIDATES];
	u64 seed = 1, hash = 0;

	for (u32 step = 0; step < 500; step++) {
		for (u32 i = 0; i < CANDIDATES; i++)
			candidates[i] = fr_fixture_random(&seed) % FR_CHAIN;
		fr_gru_run(engine, model, &state, candidates[0], candidates, CANDIDATES, logits);
		hash = xxh64(logits, sizeof(logits), xxh64(&state, sizeof(state), hash));
		for (u32 i = 0; i < FR_HIDDEN; i++)
			KUNIT_ASSERT_LE(test, abs(state.h[i]), FR_STATE_MAX);
	}
	return hash;
}

static void expect_digest(struct kunit *test, struct fr_fixture *fixture, u64 expected)
{
	struct fr_model model;

	KUNIT_ASSERT_NULL(test, fr_fixture_open(fixture, &model));
	KUNIT_EXPECT_EQ(test, digest(test, &model, &fr_engine_portable), expected);
	KUNIT_EXPECT_EQ(test, digest(test, &model, fr_engine_best()), expected);
}

static void engines_agree(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	u64 seed = 2;

	fill((s16 *)&fixture->network, sizeof(fixture->network), within, &seed, 800);
	fill((s16 *)fixture->outputs, sizeof(fixture->outputs), within, &seed, 4000);
	for (u32 i = 0; i < FR_GATES * FR_HIDDEN; i++)
		fixture->network.gate[i % FR_GATES].bias[i / FR_GATES] = within(&seed, 4000) * 4096;
	expect_digest(test, fixture, USUAL_DIGEST);
}

/* A few weights of the largest size, and a bias that takes the row's bound to the limit. */
static void fill_row_to_the_limit(struct fr_layer *layer, u32 row, u64 *seed)
{
	s32 left = S32_MAX;

	for (u32 n = 0; n < 6; n++) {
		u32 column = (row + n * 17) % FR_COLUMNS;
		s32 most = 32768 * (column < FR_INPUT ? FR_INPUT_MAX : FR_STATE_MAX);

		if (most > left)
			continue;
		layer->weight[column / 2][row][column % 2] = (row + n) % 2 ? -32768 : 32767;
		left -= most;
	}
	layer->bias[row] = left * at_either_end(seed, 1);
}

static void engines_agree_at_extreme_weights(struct kunit *test)
{
	struct fr_fixture *fixture = fr_fixture_new(test);
	u64 seed = 3;

	fill((s16 *)fixture->network.embedding, sizeof(fixture->network.embedding), at_either_end,
	     &seed, 32767);
	fill((s16 *)fixture->outputs, sizeof(fixture->outputs), at_either_end, &seed,
	     S32_MAX / FR_STATE_MAX / FR_HIDDEN);
	for (u32 i = 0; i < FR_GATES * FR_HIDDEN; i++)
		fill_row_to_the_limit(&fixture->network.gate[i % FR_GATES], i / FR_GATES, &seed);
	expect_digest(test, fixture, EXTREME_DIGEST);
}

/* Without one, the cases above would show little. */
static void a_vector_engine_is_chosen(struct kunit *test)
{
	KUNIT_EXPECT_TRUE(test, fr_engine_best()->step == fr_simd_step);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_vector_engine_is_chosen),
	KUNIT_CASE(engines_agree),
	KUNIT_CASE(engines_agree_at_extreme_weights),
	{}
};

static struct kunit_suite suite = { .name = "foreread-gru", .test_cases = cases };

kunit_test_suite(suite);
