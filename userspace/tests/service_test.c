// SPDX-License-Identifier: GPL-2.0
/* The service from the records on: cutting, keeping, and choosing a model. */
#include <kunit/test.h>
#include <sys/stat.h>
#include <unistd.h>

#include "replay/replay.h"
#include "service/contest.h"
#include "service/cutter.h"
#include "service/pace.h"
#include "service/scrub.h"
#include "service/worth.h"
#include "util/output.h"

static constexpr gint64 SECOND = G_TIME_SPAN_SECOND;
static constexpr int SHELL = 100;

static struct {
	struct fr_config config;
	struct fr_filter *filter;
	struct fr_cutter *cutter;
	struct fr_shelf *shelf;
	struct fr_models models;
	char *folder;
	gint64 now;
	u32 last_pid;
	u32 ended;
} rig;

static void shelve(const struct fr_take *take, void *data)
{
	rig.ended++;
	assert_true(fr_shelf_add(rig.shelf, take, rig.now, nullptr));
}

static void set_up(const char *config)
{
	fr_config_init(&rig.config);
	assert_true(fr_config_parse(&rig.config, config, nullptr));
	rig.now = 20000 * G_TIME_SPAN_DAY;
	rig.last_pid = SHELL;
	rig.ended = 0;
	rig.folder = g_dir_make_tmp("foreread-test-XXXXXX", nullptr);
	rig.filter = fr_filter_new(&rig.config, rig.folder);
	rig.cutter = fr_cutter_new(rig.filter, shelve, nullptr);
	rig.shelf = fr_shelf_open(rig.folder, &rig.config, nullptr);
	fr_models_open(&rig.models, rig.folder);
}

/* The disk space that the folder's files take, which this may also remove. */
static u64 measure(bool remove)
{
	g_autoptr(GDir) dir = g_dir_open(rig.folder, 0, nullptr);
	const char *name;
	u64 bytes = 0;

	while ((name = g_dir_read_name(dir))) {
		g_autofree char *path = g_build_filename(rig.folder, name, nullptr);
		struct stat status;

		stat(path, &status);
		assert_int_equal(status.st_mode & 077, 0);
		bytes += (u64)(status.st_size + 4095) / 4096 * 4096;
		if (remove)
			unlink(path);
	}
	return bytes;
}

static void tear_down(void)
{
	measure(true);
	rmdir(rig.folder);
	fr_shelf_free(rig.shelf);
	fr_models_close(&rig.models);
	fr_cutter_free(rig.cutter);
	fr_filter_free(rig.filter);
	fr_config_clear(&rig.config);
	g_free(rig.folder);
}

static void emit(struct fr_record *head, const char *name)
{
	u64 space[32] = {};

	head->length = FR_RECORD_LENGTH(name ? strlen(name) + 1 : 0);
	memcpy(space, head, sizeof(*head));
	g_strlcpy((char *)space + sizeof(*head), name ?: "", sizeof(space) - sizeof(*head));
	fr_cutter_add(rig.cutter, (const void *)space, rig.now);
}

#define EMIT(what, name, ...) \
	emit(&(struct fr_record){ .type = FR_RECORD_##what, __VA_ARGS__ }, name)

static u32 spawn(u32 parent)
{
	EMIT(FORK, nullptr, .pid = ++rig.last_pid, .parent = parent);
	return rig.last_pid;
}

static void read_files(u32 pid, u32 library, u32 first, u32 count)
{
	for (u32 i = first; i < first + count; i++) {
		const u64 id = fr_mix(library, (u64)i << 32);
		char name[64];

		snprintf(name, sizeof(name), "/lib/%u/%llx", library, id);
		EMIT(READ, name, .pid = pid, .file = id, .size = 40960);
		for (u32 block = 0; block < 3; block++)
			EMIT(RANGE, nullptr, .pid = pid, .file = id, .range = { block, 1 });
	}
}

static void pause_for(gint64 time)
{
	rig.now += time;
	fr_cutter_expire(rig.cutter, rig.now);
}

/* An interpreter, and then a library. */
static void command(u32 library, u32 files)
{
	const u32 pid = spawn(SHELL);

	read_files(pid, 0, 0, 8);
	read_files(pid, library, 0, files);
	pause_for(FR_RUN_SILENCE);
}

static void expect_run(u32 i, u32 touches, u32 processes)
{
	g_autofree char *path = fr_shelf_path(rig.shelf, fr_shelf_run(rig.shelf, i));
	struct fr_names *names = fr_names_new();
	struct fr_run *run = fr_run_read(path, names, false, nullptr);

	assert_true(run && run->summary.whole);
	assert_int_equal(run->touches->len, touches);
	assert_int_equal(run->summary.by_type[FR_RECORD_RANGE], touches);
	assert_int_equal(run->summary.by_type[FR_RECORD_FORK], processes);
	assert_int_equal(g_array_index(fr_run_touch(run, 0)->spans, struct fr_span, 0).end, 3);
	fr_run_free(run);
	fr_names_free(names);
}

static void concurrent_trees_become_separate_runs(struct kunit *test)
{
	u32 make, python;

	set_up("");
	read_files(SHELL, 9, 0, 1);
	make = spawn(SHELL);
	python = spawn(SHELL);
	for (u32 i = 0; i < 20; i++) {
		read_files(spawn(make), 1, i, 1);
		read_files(python, 2, 2 * i, 2);
	}
	KUNIT_EXPECT_EQ(test, fr_cutter_expire(rig.cutter, rig.now), rig.now + FR_RUN_SILENCE);
	pause_for(FR_RUN_SILENCE);
	KUNIT_EXPECT_EQ(test, rig.ended, 2);
	expect_run(0, 20, 21);
	expect_run(1, 40, 1);
	/* With no deadline, the service has no reason to wake. */
	KUNIT_EXPECT_EQ(test, fr_cutter_expire(rig.cutter, rig.now), FR_NEVER);
	KUNIT_EXPECT_EQ(test, rig.cutter->bytes + g_hash_table_size(rig.cutter->run_of_pid), 0);
	tear_down();
}

static void a_new_shell_that_waits_starts_new_runs(struct kunit *test)
{
	u32 shell;

	set_up("");
	shell = spawn(1);
	read_files(shell, 1, 0, 20);
	pause_for(FR_RUN_SILENCE);
	read_files(spawn(shell), 2, 0, 30);
	read_files(spawn(shell), 3, 0, 40);
	pause_for(FR_RUN_SILENCE);
	expect_run(1, 30, 1);
	expect_run(2, 40, 1);
	tear_down();
}

static void a_scan_of_a_large_tree_does_not_end_its_run(struct kunit *test)
{
	u32 make;

	set_up("");
	make = spawn(SHELL);
	for (u32 i = 0; i < 100000; i++) {
		char name[32];

		snprintf(name, sizeof(name), "/src/%u.c", i);
		EMIT(LOOKUP, name, .pid = make);
	}
	read_files(spawn(make), 1, 0, 20);
	pause_for(FR_RUN_SILENCE);
	KUNIT_EXPECT_EQ(test, rig.ended, 1);
	expect_run(0, 20, 2);
	tear_down();
}

static void a_daemon_that_repeats_itself_is_let_go(struct kunit *test)
{
	u32 daemon;

	set_up("exclude = /lib/2");
	daemon = spawn(1);
	for (gint64 time = 0; time < FR_RUN_REPEATING; time += SECOND) {
		KUNIT_EXPECT_EQ(test, rig.ended, 0);
		read_files(daemon, 1, 0, 20);
		read_files(daemon, 2, time / SECOND, 1);
		pause_for(SECOND);
	}
	KUNIT_EXPECT_EQ(test, rig.ended, 1);
	tear_down();
}

static void a_storm_of_processes_takes_bounded_memory(struct kunit *test)
{
	set_up("");
	for (u32 i = 0; i < 2 * FR_MAX_OPEN_RUNS; i++)
		spawn(SHELL);
	KUNIT_EXPECT_EQ(test, rig.cutter->runs->len, FR_MAX_OPEN_RUNS);
	for (u32 i = 1; i < 8; i++) {
		read_files(spawn(SHELL), i, 0, 20000);
		KUNIT_EXPECT_LE(test, rig.cutter->bytes, FR_OPEN_MAX_BYTES);
	}
	rig.cutter->closed = true;
	pause_for(FR_RUN_SILENCE);
	spawn(SHELL);
	KUNIT_EXPECT_EQ(test, rig.cutter->runs->len, 0);
	tear_down();
}

static u32 runs_of(u32 library, u32 files)
{
	struct fr_sketch sketch;
	gint64 latest;

	command(library, files);
	sketch = g_array_index(rig.shelf->runs, struct fr_kept, rig.shelf->runs->len - 1).sketch;
	return fr_shelf_count(rig.shelf, &sketch, &latest) - 1;
}

static void a_month_stays_within_the_limits(struct kunit *test)
{
	u32 once = 100, count;

	set_up("quota = 1M\nforget = 3w");
	for (u32 day = 0; day < 31; day++) {
		/* Once a week, once a day, all the time, and a flood that never returns. */
		if (day % 7 == 0)
			command(1, 200);
		command(2, 200);
		for (u32 i = 0; i < 24; i++) {
			command(3, 30);
			command(once++, 20 + i * 10);
			KUNIT_ASSERT_LE(test, rig.shelf->bytes, rig.config.quota);
			pause_for(G_TIME_SPAN_HOUR);
		}
		KUNIT_ASSERT_EQ(test, measure(false), rig.shelf->bytes);
	}
	KUNIT_EXPECT_GT(test, rig.shelf->bytes, rig.config.quota * 9 / 10);
	KUNIT_EXPECT_GE(test, runs_of(1, 200), 1);
	KUNIT_EXPECT_GE(test, runs_of(2, 200), 1);
	KUNIT_EXPECT_EQ(test, runs_of(3, 30), FR_RUNS_PER_COMMAND - 1);
	KUNIT_EXPECT_EQ(test, rig.cutter->bytes + g_hash_table_size(rig.cutter->run_of_pid), 0);

	count = rig.shelf->runs->len;
	fr_shelf_free(rig.shelf);
	rig.shelf = fr_shelf_open(rig.folder, &rig.config, nullptr);
	KUNIT_EXPECT_EQ(test, rig.shelf->runs->len, count);
	pause_for(rig.config.forget);
	command(3, 30);
	KUNIT_EXPECT_EQ(test, rig.shelf->runs->len, 1);
	tear_down();
}

/* Holds a contest, and has the models follow their files. */
static bool contest(struct fr_contest *result)
{
	u64 before;

	fr_models_reread(&rig.models);
	before = rig.models.learned.header ? rig.models.learned.header->checksum : 0;
	assert_true(fr_contest(rig.shelf, &rig.models, result, nullptr));
	fr_models_reread(&rig.models);
	fr_models_tidy(&rig.models);
	if (result->won)
		assert_int_not_equal(rig.models.learned.header->checksum, before);
	return result->won;
}

static void only_a_better_model_takes_over(struct kunit *test)
{
	struct fr_contest result;

	set_up("");
	command(1, 100);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	KUNIT_EXPECT_FALSE(test, contest(&result));

	/* An upgrade renames every file of the library, and one sight of that is enough. */
	command(2, 100);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	KUNIT_EXPECT_EQ(test, result.commands, 2);
	KUNIT_EXPECT_LT(test, result.current, 0.6);
	KUNIT_EXPECT_GT(test, result.candidate, 0.8);
	tear_down();
}

static bool latest_is_news(void)
{
	g_autoptr(GByteArray) records = fr_shelf_read(rig.shelf, rig.shelf->runs->len - 1);

	return fr_worth_is_lacking(&rig.models.learned, records);
}

/* Reads a hundred parts of an archive, which lie elsewhere in each @version. */
static void application(u32 version, u64 size)
{
	const u32 pid = spawn(SHELL);

	read_files(pid, 1, 0, 40);
	EMIT(READ, "/app.jar", .pid = pid, .file = 1, .size = size);
	for (u32 i = 0; i < 100; i++)
		EMIT(RANGE, nullptr, .pid = pid, .file = 1, .range = { 100 * i + 10 * version, 2 });
	pause_for(FR_RUN_SILENCE);
}

static void a_file_that_is_replaced_in_place_is_learned_again(struct kunit *test)
{
	struct fr_contest result;

	set_up("");
	for (u32 i = 0; i < FR_RUNS_PER_COMMAND; i++)
		application(0, 50 << 20);
	contest(&result);
	KUNIT_EXPECT_FALSE(test, latest_is_news());

	/* At another size, and then at the same. */
	for (u32 version = 1; version <= 2; version++) {
		application(version, 60 << 20);
		KUNIT_EXPECT_TRUE(test, latest_is_news());
		KUNIT_EXPECT_TRUE(test, contest(&result));
		KUNIT_EXPECT_LT(test, result.current, 0.5);
		KUNIT_EXPECT_GT(test, result.candidate, 0.85);
		KUNIT_EXPECT_FALSE(test, latest_is_news());
	}
	tear_down();
}

/* The percentage of the latest run's files that the learned model fetches four files ahead. */
static u64 coverage(void)
{
	g_autoptr(GByteArray) records = fr_shelf_read(rig.shelf, rig.shelf->runs->len - 1);
	struct fr_names *names = fr_names_new();
	struct fr_replay *replay = fr_replay_new(fr_models_learned(&rig.models), names);
	struct fr_run *run = fr_run_of(records, names);
	struct fr_tally tally = {};

	fr_replay_run(replay, run, fr_method_model, &tally);
	fr_run_free(run);
	fr_replay_free(replay);
	fr_names_free(names);
	return 100 * tally.covered[1] / tally.touches;
}

/* The system's libraries, and then a checkout in a workspace of its own. */
static void job(u32 number, u32 project)
{
	const u32 pid = spawn(SHELL);

	read_files(pid, 1, 0, 40);
	for (u32 i = 0; i < 100; i++) {
		g_autofree char *name = g_strdup_printf("/builds/job-%u/%u/%u.py", number, project, i);

		EMIT(READ, name, .pid = pid, .file = i + 1, .size = 1000 * project + i);
		EMIT(RANGE, nullptr, .pid = pid, .file = i + 1, .range = { 0, 1 });
	}
	pause_for(FR_RUN_SILENCE);
}

static void jobs_are_learned_wherever_their_workspaces_lie(struct kunit *test)
{
	struct fr_contest result;

	set_up("");
	for (u32 number = 0; number < 10; number++)
		job(number, 1 + number % 2);
	KUNIT_EXPECT_EQ(test, rig.shelf->runs->len, 2 * FR_RUNS_PER_COMMAND);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	KUNIT_EXPECT_EQ(test, rig.models.learned.nr_files, 240);
	for (u32 project = 1; project <= 2; project++) {
		job(10 + project, project);
		KUNIT_EXPECT_FALSE(test, latest_is_news());
		KUNIT_EXPECT_GE(test, coverage(), 90);
	}
	tear_down();
}

static void runs_with_an_older_sketch_join_their_command(struct kunit *test)
{
	g_autofree char *path = nullptr, *older = nullptr;
	struct fr_scrubbed scrubbed;

	set_up("");
	command(1, 20);
	command(1, 20);
	path = fr_shelf_path(rig.shelf, fr_shelf_run(rig.shelf, 0));
	fr_shelf_run(rig.shelf, 0)->sketch = (struct fr_sketch){};
	older = fr_shelf_path(rig.shelf, fr_shelf_run(rig.shelf, 0));
	KUNIT_ASSERT_EQ(test, rename(path, older), 0);
	KUNIT_EXPECT_TRUE(test, fr_scrub_if_due(rig.shelf, &rig.models, rig.filter, &scrubbed, nullptr));
	KUNIT_EXPECT_EQ(test, rig.shelf->runs->len, 2);
	KUNIT_EXPECT_EQ(test, fr_shelf_run(rig.shelf, 0)->newer, 1);
	expect_run(0, 28, 1);
	tear_down();
}

/* Returns a model of that command from another machine, and starts afresh on this one. */
static GBytes *model_from_elsewhere(u32 library, u32 files)
{
	struct fr_contest result;
	GBytes *model;

	set_up("");
	command(library, files);
	contest(&result);
	model = g_bytes_new(rig.models.learned.header, rig.models.learned.header->size);
	tear_down();
	set_up("");
	return model;
}

static void ship(GBytes *model)
{
	assert_true(fr_output_save(rig.models.path, g_bytes_get_data(model, nullptr),
				   g_bytes_get_size(model), nullptr));
}

static void expect_shipped(GBytes *model)
{
	g_autofree char *bytes = nullptr;
	size_t size;

	assert_true(g_file_get_contents(rig.models.path, &bytes, &size, nullptr));
	assert_int_equal(size, g_bytes_get_size(model));
	assert_memory_equal(bytes, g_bytes_get_data(model, nullptr), size);
}

static void learning_leaves_a_shipped_model_alone(struct kunit *test)
{
	g_autoptr(GBytes) shipped = model_from_elsewhere(1, 200);
	struct fr_contest result;

	ship(shipped);
	for (u32 library = 2; library < 12; library++) {
		command(library, 40);
		KUNIT_EXPECT_TRUE(test, contest(&result));
	}
	expect_shipped(shipped);
	KUNIT_EXPECT_GE(test, coverage(), 75);
	KUNIT_EXPECT_GE(test, rig.models.shipped.nr_files, 200);
	tear_down();
}

static void a_model_that_turns_up_later_stays_too(struct kunit *test)
{
	g_autoptr(GBytes) shipped = model_from_elsewhere(1, 50);
	g_autoptr(GBytes) damaged = g_bytes_new_from_bytes(shipped, 0, 5000);
	g_autoptr(GBytes) promoted = nullptr;
	struct fr_contest result;

	command(2, 50);
	command(2, 50);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	KUNIT_EXPECT_TRUE(test, g_str_has_suffix(rig.models.learned_path, "/model"));

	/* While a contest is under way. */
	ship(shipped);
	KUNIT_EXPECT_FALSE(test, fr_models_save(&rig.models, &rig.models.learned, nullptr));
	KUNIT_EXPECT_TRUE(test, contest(&result));
	expect_shipped(shipped);

	/* What was learned beside it, shipped in its turn. */
	promoted = g_bytes_new(rig.models.learned.header, rig.models.learned.header->size);
	ship(promoted);
	command(3, 50);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	expect_shipped(promoted);

	ship(damaged);
	command(4, 50);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	expect_shipped(damaged);
	tear_down();
}

static void a_damaged_model_of_its_own_is_replaced(struct kunit *test)
{
	struct fr_contest result;

	set_up("");
	command(1, 50);
	contest(&result);
	KUNIT_ASSERT_EQ(test, truncate(rig.models.path, 5000), 0);
	fr_models_reread(&rig.models);
	fr_models_tidy(&rig.models);
	KUNIT_EXPECT_TRUE(test, contest(&result));
	KUNIT_EXPECT_TRUE(test, g_str_has_suffix(rig.models.learned_path, "/model"));
	tear_down();
}

static bool is_stored(const char *text)
{
	const struct fr_model *model = &rig.models.learned;
	bool found = model->header && memmem(model->header, model->header->size, text, strlen(text));

	for (u32 i = 0; i < rig.shelf->runs->len; i++) {
		g_autoptr(GByteArray) records = fr_shelf_read(rig.shelf, i);

		found |= !!memmem(records->data, records->len, text, strlen(text));
	}
	return found;
}

static struct fr_scrubbed restart_with(const char *more_rules)
{
	struct fr_scrubbed scrubbed;
	struct fr_filter *filter;

	assert_true(fr_config_parse(&rig.config, more_rules, nullptr));
	filter = fr_filter_new(&rig.config, rig.folder);
	assert_true(fr_scrub_if_due(rig.shelf, &rig.models, filter, &scrubbed, nullptr));
	fr_filter_free(filter);
	fr_models_reread(&rig.models);
	return scrubbed;
}

static void a_new_rule_removes_what_was_stored(struct kunit *test)
{
	struct fr_contest result;

	set_up("");
	for (u32 i = 0; i < 2; i++) {
		const u32 pid = spawn(SHELL);

		EMIT(LOOKUP, "/secret/missing", .pid = pid);
		read_files(pid, 1, 0, 20);
		read_files(pid, 2, 0, 30);
		pause_for(FR_RUN_SILENCE);
		command(2, 40);
	}
	contest(&result);
	KUNIT_EXPECT_FALSE(test, restart_with("exclude = /elsewhere").model);
	KUNIT_EXPECT_TRUE(test, rig.models.learned.header && is_stored("/secret"));

	KUNIT_EXPECT_EQ(test, restart_with("exclude = /secret").runs, 2);
	KUNIT_EXPECT_FALSE(test, is_stored("/secret"));
	contest(&result);
	/* The other command has too few files left. */
	KUNIT_EXPECT_EQ(test, restart_with("exclude = /lib/2").runs, 4);
	KUNIT_EXPECT_FALSE(test, is_stored("/lib/2"));
	KUNIT_EXPECT_EQ(test, rig.shelf->runs->len, 2);
	KUNIT_EXPECT_EQ(test, measure(false), rig.shelf->bytes + 4096);
	expect_run(0, 20, 1);
	tear_down();
}

/* Work that would cost a tenth of a CPU to record, in runs of a second. */
static double share_taken(bool is_new, gint64 length)
{
	struct fr_pace pace = fr_pace_start(0.01);
	gint64 spent = 0;

	for (gint64 now = 0; now < length; now += SECOND) {
		fr_pace_charge(&pace, SECOND / 10, now);
		fr_pace_saw_run(&pace, is_new);
		spent += SECOND / 10;
		if (!fr_pace_admits(&pace, now))
			now = pace.paid_at - SECOND;
	}
	return (double)spent / (double)length;
}

static void recording_keeps_to_its_share(struct kunit *test)
{
	KUNIT_EXPECT_LT(test, share_taken(false, G_TIME_SPAN_MINUTE), 0.02);
	KUNIT_EXPECT_LT(test, share_taken(true, G_TIME_SPAN_HOUR), 0.012);
	KUNIT_EXPECT_GT(test, share_taken(true, 30 * SECOND), 0.09);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(concurrent_trees_become_separate_runs),
	KUNIT_CASE(a_new_shell_that_waits_starts_new_runs),
	KUNIT_CASE(a_scan_of_a_large_tree_does_not_end_its_run),
	KUNIT_CASE(a_daemon_that_repeats_itself_is_let_go),
	KUNIT_CASE(a_storm_of_processes_takes_bounded_memory),
	KUNIT_CASE(a_month_stays_within_the_limits),
	KUNIT_CASE(only_a_better_model_takes_over),
	KUNIT_CASE(a_file_that_is_replaced_in_place_is_learned_again),
	KUNIT_CASE(jobs_are_learned_wherever_their_workspaces_lie),
	KUNIT_CASE(runs_with_an_older_sketch_join_their_command),
	KUNIT_CASE(learning_leaves_a_shipped_model_alone),
	KUNIT_CASE(a_model_that_turns_up_later_stays_too),
	KUNIT_CASE(a_damaged_model_of_its_own_is_replaced),
	KUNIT_CASE(a_new_rule_removes_what_was_stored),
	KUNIT_CASE(recording_keeps_to_its_share),
	{}
};

static struct kunit_suite suite = { .name = "foreread-service", .test_cases = cases };

kunit_test_suite(suite);
