// SPDX-License-Identifier: GPL-2.0
/*
 * Opening a file takes one trip, and so does each separate range of it, with
 * one more for each readahead window in that.  A model saves the trips for the
 * ranges that it has right, except the first ones of a file that it names late.
 */
#include "service/worth.h"

#include "core/move.h"
#include "service/bounds.h"

static constexpr double BLOCKS_PER_TRIP = 32;
/* In first touches. */
static constexpr u32 IN_TIME = 4;
static constexpr double WASTE_SHARE = 0.5;

/* Tells which of a model's files a name is, also in a tree that has moved. */
struct finder {
	struct fr_move move;
	struct fr_notes notes;
	char buffer[FR_NAME_MAX];
};

struct plan {
	const struct fr_extent *extents;
	u32 count;
	u32 blocks;		/* that it expects to be used */
};

static struct plan plan_for(struct finder *finder, const struct fr_model *model, struct fr_name name)
{
	const u32 id = fr_move_identify(&finder->move, model, &finder->notes, name, finder->buffer);
	const struct fr_file *file;

	if (id == FR_NO_FILE)
		return (struct plan){};
	file = &model->files[id];
	return (struct plan){ &model->extents[file->extents], file[1].extents - file->extents,
			      file->blocks };
}

static double blocks_covered(struct plan plan, const struct fr_span *span)
{
	s64 blocks = 0;

	for (const struct fr_extent *extent = plan.extents; extent && plan.count--; extent++)
		blocks += MAX(MIN((s64)extent->first + extent->count, span->end) -
			      MAX(extent->first, span->first), 0);
	return (double)MIN(blocks, span->end - span->first);
}

/* Returns how many blocks of the plan are not used. */
static double add_touch(struct fr_worth *worth, const struct fr_first *touch, struct plan plan,
			bool in_time)
{
	double saved = 0, used = 0;

	worth->wait++;
	if (touch->spans) {
		fr_array_each(span, touch->spans, const struct fr_span) {
			const double blocks = span->end - span->first;
			const double trips = 1 + blocks / BLOCKS_PER_TRIP;
			const double covered = blocks_covered(plan, span);

			worth->wait += trips;
			saved += trips * covered / blocks;
			used += covered;
		}
	}
	worth->saved += in_time ? saved + 1 : MAX(saved - 1, 0);
	return MAX(plan.blocks - used, 0);
}

bool fr_worth_is_lacking(const struct fr_model *model, const GByteArray *records)
{
	g_autofree struct finder *finder = g_new0(struct finder, 1);
	struct fr_names *names = fr_names_new();
	struct fr_run *run = fr_run_of(records, names);
	struct fr_worth worth = {};

	fr_array_each(touch, run->touches, const struct fr_first) {
		const struct plan plan = plan_for(finder, model, fr_names_get(names, touch->name));

		add_touch(&worth, touch, plan, plan.extents);
	}
	fr_run_free(run);
	fr_names_free(names);
	return worth.wait - worth.saved > MAX(FR_NEWS_TRIPS, FR_NEWS_SHARE * worth.wait);
}

static bool was_replaced(GHashTable *sizes, const struct fr_first *touch)
{
	const u32 size = (u32)(touch->size % U32_MAX);

	if (!fr_map_has(sizes, touch->name))
		fr_map_set(sizes, touch->name, size);
	return fr_map_get(sizes, touch->name) != size;
}

static bool came_in_time(const struct fr_replay *replay, u32 position)
{
	const u32 place = fr_map_get(replay->fetched, fr_run_touch(replay->run, position)->name);

	return place != U32_MAX &&
	       g_array_index(replay->log, struct fr_fetch, place).after + IN_TIME <= position + 1;
}

static struct fr_worth weigh_log(const struct fr_replay *replay, GHashTable *sizes)
{
	g_autofree struct finder *finder = g_new0(struct finder, 1);
	struct fr_worth worth = {};
	double wasted = 0;

	for (u32 at = 0; at < replay->run->touches->len; at++) {
		const struct fr_first *touch = fr_run_touch(replay->run, at);
		const struct plan plan = plan_for(finder, replay->model,
						  fr_names_get(replay->names, touch->name));
		const bool in_time = plan.extents && came_in_time(replay, at);

		if (!was_replaced(sizes, touch))
			wasted += add_touch(&worth, touch, plan, in_time) / BLOCKS_PER_TRIP;
	}
	/* An imported trace does not say which blocks went unused. */
	if (!(replay->run->summary.flags & FR_TRACE_RANGES))
		wasted = 0;
	fr_array_each(fetch, replay->log, const struct fr_fetch)
		if (!fr_map_has(replay->run->positions, fetch->name))
			wasted += 2 + fetch->blocks / BLOCKS_PER_TRIP;
	worth.saved -= WASTE_SHARE * wasted;
	return worth;
}

struct fr_worth fr_worth_replayed(struct fr_replay *replay, const struct fr_run *run,
				  GHashTable *sizes)
{
	g_autoptr(GArray) log = fr_array_new(struct fr_fetch);
	g_autoptr(GHashTable) fetched = fr_map_new();

	replay->run = run;
	replay->now = 0;
	replay->log = log;
	replay->fetched = fetched;
	fr_method_model(replay);
	return weigh_log(replay, sizes);
}
