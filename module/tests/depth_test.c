// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>

#include "../core/depth.h"

#define KIB	1024ULL
#define MIB	(1024 * KIB)
#define US	1000ULL
#define MS	(1000 * US)
#define STOCK	(128 * KIB)

/* A reader on a disk that serves requests in order.  Speeds are MiB a second. */
struct world {
	struct fr_depth depth;
	u64 latency, bandwidth, appetite, request, limit, left;
	u64 now, size, done, back_offs;
	bool waited, lost;
};

static struct world world_of(u64 latency, u64 bandwidth)
{
	return (struct world){
		.depth = { .from_head = true }, .latency = latency, .bandwidth = bandwidth,
		.appetite = 4000, .limit = 16 * MIB, .left = 1ULL << 40, .size = STOCK,
		.done = latency,
	};
}

static u64 time_for(u64 bytes, u64 speed)
{
	return div64_u64(bytes * 1000 * MS, speed * MIB);
}

/* Asks for the next window, reads through this one, and returns the next one's size. */
static u64 step(struct world *world)
{
	struct fr_step arrival = {
		.now = world->now, .bytes = world->size, .left = world->left, .stock = STOCK,
		.request = world->request, .waited = world->waited, .lost = world->lost,
	};
	u64 begins = max(world->now + world->latency, world->done);

	fr_depth_measure(&world->depth, &arrival);
	world->back_offs += fr_depth_adjust(&world->depth, &arrival, world->limit);
	world->now = max(world->now + time_for(world->size, world->appetite), world->done);
	world->size = world->depth.window;
	world->waited = begins >= world->now;
	world->done = begins + time_for(world->size, world->bandwidth);
	return world->size;
}

/* Returns the speed. */
static u64 read_on(struct world *world, u64 bytes)
{
	u64 start = world->now, read = 0;

	while (read < bytes)
		read += step(world);
	return div64_u64(read / KIB * 1000 * MS, (world->now - start) * KIB);
}

static void a_stream_fills_the_disk_and_no_more(struct kunit *test)
{
	static const u64 latencies[] = { 100 * US, MS, 5 * MS, 20 * MS };

	for (u32 i = 0; i < ARRAY_SIZE(latencies); i++) {
		struct world world = world_of(latencies[i], 250);

		KUNIT_EXPECT_GE(test, read_on(&world, 1024 * MIB), 235);
		KUNIT_EXPECT_LE(test, time_for(world.size, 250), 16 * MS + 3 * latencies[i]);
	}
}

static void less_bandwidth_shrinks_the_window(struct kunit *test)
{
	struct world world = world_of(MS, 1000);

	read_on(&world, 256 * MIB);
	KUNIT_ASSERT_GT(test, world.size, 2 * MIB);
	world.bandwidth = 20;
	read_on(&world, 128 * MIB);
	/* At the stock window it times the disk afresh, and grows back a little. */
	KUNIT_EXPECT_LE(test, world.size, MIB);
	KUNIT_EXPECT_GT(test, world.back_offs, 0);
	world.bandwidth = 1000;
	read_on(&world, 64 * MIB);
	KUNIT_EXPECT_GE(test, world.size, 4 * MIB);
}

static void a_stream_follows_storage_that_slows_down(struct kunit *test)
{
	struct world world = world_of(100 * US, 100);

	read_on(&world, 64 * MIB);
	world.latency = 50 * MS;
	read_on(&world, 128 * MIB);
	KUNIT_EXPECT_GE(test, read_on(&world, 128 * MIB), 90);
}

static void a_slow_reader_keeps_the_stock_window(struct kunit *test)
{
	struct world world = world_of(MS, 250);

	world.appetite = 2;
	read_on(&world, 32 * MIB);
	KUNIT_EXPECT_EQ(test, world.size, STOCK);
}

static void large_requests_are_filled(struct kunit *test)
{
	struct world world = world_of(MS, 40);

	world.request = MIB;
	read_on(&world, 32 * MIB);
	KUNIT_EXPECT_EQ(test, world.size, MIB);
}

static void lost_pages_halve_the_window_for_a_while(struct kunit *test)
{
	struct world world = world_of(5 * MS, 250);
	u64 before;

	read_on(&world, 64 * MIB);
	before = world.size;
	KUNIT_ASSERT_GT(test, before, MIB);
	world.lost = true;
	KUNIT_EXPECT_EQ(test, step(&world), before / 2);
	world.lost = false;
	for (u32 i = 0; i < 32; i++)
		KUNIT_EXPECT_EQ(test, step(&world), before / 2);
	read_on(&world, 64 * MIB);
	KUNIT_EXPECT_EQ(test, world.size, before);
}

static void the_limit_holds_but_never_below_stock(struct kunit *test)
{
	struct world world = world_of(5 * MS, 1000);

	world.limit = MIB;
	read_on(&world, 64 * MIB);
	KUNIT_EXPECT_EQ(test, world.size, MIB);
	world.limit = 0;
	KUNIT_EXPECT_EQ(test, step(&world), STOCK);
}

static void a_young_run_risks_little(struct kunit *test)
{
	struct world world = world_of(5 * MS, 4000);

	world.depth.from_head = false;
	while (world.depth.run < 12 * MIB) {
		step(&world);
		KUNIT_EXPECT_LE(test, world.size, max(STOCK, world.depth.run / 8));
		KUNIT_EXPECT_EQ(test, fr_depth_is_ripe(&world.depth), world.depth.run >= MIB);
	}
	KUNIT_ASSERT_GT(test, world.size, MIB);
	world.left = MIB;
	KUNIT_EXPECT_EQ(test, step(&world), MIB / 2);
}

static void odd_clocks_do_no_harm(struct kunit *test)
{
	struct fr_step arrival = { .bytes = 64 * MIB, .left = 1ULL << 40, .stock = STOCK };
	struct fr_depth depth = {};

	for (u32 i = 0; i < 64; i++) {
		arrival.now += i < 32 ? 0 : 1ULL << 56;
		fr_depth_measure(&depth, &arrival);
		fr_depth_adjust(&depth, &arrival, 64 * MIB);
		KUNIT_EXPECT_GE(test, depth.window, STOCK);
		KUNIT_EXPECT_LE(test, depth.window, 64 * MIB);
	}
}

static struct fr_depth run_of(u64 born, u64 bytes)
{
	return (struct fr_depth){ .born = born, .seen = born + MS, .run = bytes, .window = STOCK };
}

static bool allows(struct fr_habit *habit, u64 born, u64 bytes)
{
	struct fr_depth depth = run_of(born, bytes);

	return fr_habit_allows(habit, &depth);
}

static void an_abandoned_run_makes_the_next_wait(struct kunit *test)
{
	struct fr_habit habit = {};

	KUNIT_ASSERT_TRUE(test, allows(&habit, MS, 2 * MIB));
	KUNIT_EXPECT_FALSE(test, allows(&habit, 10 * MS, 2 * MIB));
	KUNIT_EXPECT_TRUE(test, allows(&habit, 20 * MS, 15 * MIB));
	KUNIT_EXPECT_FALSE(test, allows(&habit, 30 * MS, 15 * MIB));
	KUNIT_EXPECT_TRUE(test, allows(&habit, 40 * MS, FR_LONG_RUN));
}

static void runs_that_move_or_finish_hold_nobody_up(struct kunit *test)
{
	struct fr_depth first = run_of(MS, 2 * MIB);
	struct fr_habit habit = {};

	KUNIT_ASSERT_TRUE(test, fr_habit_allows(&habit, &first));
	KUNIT_EXPECT_FALSE(test, allows(&habit, 10 * MS, MIB));
	first.seen = 11 * MS;
	fr_habit_moved(&habit, &first);
	KUNIT_EXPECT_TRUE(test, allows(&habit, 10 * MS, MIB));
	fr_habit_finished(&habit, &first);
	KUNIT_EXPECT_TRUE(test, allows(&habit, 20 * MS, MIB));
}

static void a_habit_is_forgotten(struct kunit *test)
{
	struct fr_habit habit = {};

	KUNIT_ASSERT_TRUE(test, allows(&habit, MS, 2 * MIB));
	KUNIT_EXPECT_FALSE(test, allows(&habit, 10000 * MS, MIB));
	KUNIT_EXPECT_TRUE(test, allows(&habit, 30000 * MS, MIB));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_stream_fills_the_disk_and_no_more),
	KUNIT_CASE(less_bandwidth_shrinks_the_window),
	KUNIT_CASE(a_stream_follows_storage_that_slows_down),
	KUNIT_CASE(a_slow_reader_keeps_the_stock_window),
	KUNIT_CASE(large_requests_are_filled),
	KUNIT_CASE(lost_pages_halve_the_window_for_a_while),
	KUNIT_CASE(the_limit_holds_but_never_below_stock),
	KUNIT_CASE(a_young_run_risks_little),
	KUNIT_CASE(odd_clocks_do_no_harm),
	KUNIT_CASE(an_abandoned_run_makes_the_next_wait),
	KUNIT_CASE(runs_that_move_or_finish_hold_nobody_up),
	KUNIT_CASE(a_habit_is_forgotten),
	{}
};

static struct kunit_suite suite = { .name = "foreread-depth", .test_cases = cases };

kunit_test_suite(suite);
