// SPDX-License-Identifier: GPL-2.0
/* Other methods, built from the training runs that the model remembers. */
#include "replay/replay.h"

static constexpr int PPM_ORDER = 3;
static constexpr int PPM_WINDOW = 64;

static void fetch_file(struct fr_replay *replay, u32 file)
{
	fr_replay_fetch(replay, fr_model_name(replay->model, file), replay->model->files[file].blocks, 0);
}

/* It keeps what was used, and fetches nothing. */
void fr_method_lru(struct fr_replay *replay)
{
}

/* At the start, the files that at least half of the training runs use. */
void fr_method_static(struct fr_replay *replay)
{
	for (u32 file = 0; file < replay->model->nr_files; file++)
		if (replay->places[file]->len * 2 >= replay->nr_runs)
			fetch_file(replay, file);
}

/* At the start, all files of all training runs. */
void fr_method_list(struct fr_replay *replay)
{
	for (u32 file = 0; file < replay->model->nr_files; file++)
		fetch_file(replay, file);
}

/* How many of the @recent files, the latest first, lead up to @place. */
static u32 context_length(const u32 *history, u32 place, const u32 recent[PPM_ORDER])
{
	u32 length = 0;

	while (length < PPM_ORDER && length <= place && recent[length] != FR_NO_FILE &&
	       history[place - length] == recent[length])
		length++;
	return length;
}

static void ppm_step(struct fr_replay *replay, const u32 recent[PPM_ORDER])
{
	const u32 *history = (const void *)replay->history->data;
	const GArray *places = replay->places[recent[0]];
	g_autoptr(GHashTable) votes = fr_map_new();
	u32 longest = 0, matches = 0;

	fr_array_each(place, places, const u32) {
		u32 length = context_length(history, *place, recent);

		matches = length > longest ? 1 : matches + (length == longest);
		longest = MAX(longest, length);
	}
	fr_array_each(place, places, const u32) {
		if (context_length(history, *place, recent) != longest)
			continue;
		for (u32 i = *place + 1; i <= *place + PPM_WINDOW && history[i] != FR_NO_FILE; i++) {
			u32 count = fr_map_get(votes, history[i]) + 2;

			fr_map_set(votes, history[i], count - 1);
			if (count * 2 >= matches)
				fetch_file(replay, history[i]);
		}
	}
}

/* What followed the longest matching context in at least half of its occurrences. */
void fr_method_ppm(struct fr_replay *replay)
{
	u32 recent[PPM_ORDER] = { FR_NO_FILE, FR_NO_FILE, FR_NO_FILE };

	fr_array_each(first, replay->run->touches, const struct fr_first) {
		u32 file = fr_model_find(replay->model, fr_names_get(replay->names, first->name));

		replay->now++;
		if (file == FR_NO_FILE)
			continue;
		memmove(recent + 1, recent, sizeof(recent) - sizeof(*recent));
		recent[0] = file;
		ppm_step(replay, recent);
	}
}
