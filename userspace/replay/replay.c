// SPDX-License-Identifier: GPL-2.0
#include "replay/replay.h"

#include "learn/matrix.h"

/* A model is untrusted, and its history is run-length coded. */
static constexpr unsigned int MAX_HISTORY = 1U << 22;

struct fr_replay *fr_replay_new(const struct fr_model *model, struct fr_names *names)
{
	struct fr_replay *replay = g_new0(struct fr_replay, 1);

	replay->model = model;
	replay->names = names;
	replay->outlook = fr_model_outlook(model);
	replay->history = fr_array_new(u32);
	replay->places = g_new(GArray *, model->nr_files);
	for (u32 file = 0; file < model->nr_files; file++)
		replay->places[file] = fr_array_new(u32);

	for (u32 i = 0; i < model->header->count[FR_SECTION_HISTORY] &&
	     replay->history->len < MAX_HISTORY; i++) {
		const struct fr_extent *chain = &model->history[i];

		for (u32 file = chain->first; file < chain->first + chain->count; file++) {
			g_array_append_val(replay->places[file], replay->history->len);
			g_array_append_val(replay->history, file);
		}
		if (!chain->count) {
			fr_array_push(replay->history, u32, FR_NO_FILE);
			replay->nr_runs++;
		}
	}
	fr_array_push(replay->history, u32, FR_NO_FILE);
	return replay;
}

void fr_replay_free(struct fr_replay *replay)
{
	for (u32 file = 0; file < replay->model->nr_files; file++)
		g_array_unref(replay->places[file]);
	g_free(replay->places);
	g_array_unref(replay->history);
	g_free(replay);
}

bool fr_replay_fetch(struct fr_replay *replay, struct fr_name path, u32 blocks, s32 logit)
{
	u32 name = fr_names_add(replay->names, path);

	if (fr_map_get(replay->run->positions, name) < replay->now ||
	    fr_map_has(replay->fetched, name))
		return false;
	fr_map_set(replay->fetched, name, replay->log->len);
	fr_array_push(replay->log, struct fr_fetch, name, replay->now, blocks, logit);
	return true;
}

static void tally_chance(const struct fr_fetch *fetch, bool used, struct fr_tally *tally)
{
	const float chance = fr_sigmoid(ldexpf((float)fetch->logit, -FR_LOGIT_BITS));
	const int tenth = (int)(chance * 10);
	struct fr_band *band = &tally->bands[CLAMP(tenth - (10 - FR_BANDS), 0, FR_BANDS - 1)];

	band->files++;
	band->files_used += used;
	band->chances += chance;
}

static void tally_first_touches(const struct fr_replay *replay, struct fr_tally *tally)
{
	tally->touches += replay->run->touches->len;
	fr_array_each(fetch, replay->log, const struct fr_fetch) {
		u32 position = fr_map_get(replay->run->positions, fetch->name);

		tally->files++;
		tally->blocks += fetch->blocks;
		tally_chance(fetch, position != U32_MAX, tally);
		if (position == U32_MAX)
			continue;
		tally->files_used++;
		tally->blocks_used += fetch->blocks;
		for (u32 i = 0; i < FR_LEADS; i++)
			tally->covered[i] += position + 1 - fetch->after >= fr_lead(i);
	}
}

/* The names used last, the latest first.  A cache of N files holds the first N. */
struct stack {
	u32 names[50 * FR_CACHE_SIZES];
	u32 count;
};

/* Moves @name to the top, and returns how deep it lay. */
static u32 lift(struct stack *stack, u32 name)
{
	u32 depth = 0, moved;

	while (depth < stack->count && stack->names[depth] != name)
		depth++;
	moved = MIN(depth, G_N_ELEMENTS(stack->names) - 1);
	memmove(stack->names + 1, stack->names, moved * sizeof(name));
	stack->names[0] = name;
	if (depth < stack->count)
		return depth;
	stack->count = moved + 1;
	return U32_MAX;
}

/* The paper's measure: all opens, repeats too, against an LRU cache that fetches also fill. */
static void tally_hits(const struct fr_replay *replay, struct fr_tally *tally)
{
	const struct fr_fetch *log = (const void *)replay->log->data;
	struct stack stack = {};
	u32 touched = 0, next = 0;

	fr_array_each(name, replay->run->opens, const u32) {
		u32 first = next, depth;

		while (next < replay->log->len && log[next].after <= touched)
			next++;
		/* The most urgent goes in last, to be pushed out last. */
		for (u32 i = next; i > first; i--)
			lift(&stack, log[i - 1].name);

		depth = lift(&stack, *name);
		for (u32 i = 0; i < FR_CACHE_SIZES; i++)
			tally->hits[i] += depth < fr_cache_size(i);
		tally->opens++;
		touched += fr_map_get(replay->run->positions, *name) == touched;
	}
}

void fr_replay_run(struct fr_replay *replay, const struct fr_run *run, fr_method_fn *method,
		   struct fr_tally *tally)
{
	replay->run = run;
	replay->now = 0;
	replay->log = fr_array_new(struct fr_fetch);
	replay->fetched = fr_map_new();

	method(replay);
	tally_first_touches(replay, tally);
	if (run->opens)
		tally_hits(replay, tally);

	g_array_unref(replay->log);
	g_hash_table_unref(replay->fetched);
}
