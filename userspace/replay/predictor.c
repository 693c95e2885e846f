// SPDX-License-Identifier: GPL-2.0
/* Feeds a run to the deciding parts of the module's sources.  Its listings stand in for a disk. */
#include "core/budget.h"
#include "core/sibling.h"
#include "replay/replay.h"

/* For a sibling whose size the trace does not give. */
static constexpr int USUAL_BLOCKS = 4;

struct player {
	struct fr_replay *replay;
	struct fr_predictor predictor;
	struct fr_notes notes;
	struct fr_score score;
	u32 file_blocks;	/* the size of the file at hand, where that is known */
};

static bool take_guess(const struct fr_guess *guess, void *data)
{
	struct player *player = data;
	const u32 blocks = MIN(guess->blocks, player->file_blocks);

	if (guess->kind == FR_GUESS_FILE &&
	    fr_replay_fetch(player->replay, guess->path, blocks, guess->logit))
		fr_score_fetched(&player->score, blocks);
	return true;
}

static void scan_siblings(struct player *player, struct fr_scan *scan, s32 threshold)
{
	const struct fr_replay *replay = player->replay;
	const GArray *entries = fr_run_siblings(replay->run, replay->names, scan->trigger);
	struct fr_scorer scorer;

	if (!entries || entries->len > FR_MAX_LISTED)
		return;
	scan->entries = entries->len;
	fr_scorer_init(&scorer, replay->model, scan);
	fr_array_each(entry, entries, const struct fr_entry) {
		player->file_blocks = entry->blocks ?: USUAL_BLOCKS;
		fr_scorer_offer(&scorer, fr_names_get(replay->names, entry->name), threshold,
				take_guess, player);
	}
}

static void play(struct player *player, const struct fr_touch *touch)
{
	const struct fr_outlook outlook = fr_score_outlook(&player->score, player->replay->outlook,
							   0, touch->now);
	struct fr_scan scan;

	player->file_blocks = U32_MAX;
	if (!fr_note_touch(&player->notes, player->replay->model, touch) ||
	    fr_predict(&player->predictor, touch, outlook, take_guess, player) ||
	    !fr_scan_consider(&player->notes, touch, &scan))
		return;
	fr_scan_made(&player->notes, touch, &scan);
	scan_siblings(player, &scan, outlook.threshold);
}

static void predict_run(struct fr_replay *replay, u32 table_share)
{
	g_autofree struct player *player = g_new0(struct player, 1);

	player->replay = replay;
	player->predictor.model = replay->model;
	player->predictor.engine = fr_engine_best();
	player->predictor.table_share = table_share;
	player->predictor.notes = &player->notes;

	fr_array_each(first, replay->run->touches, const struct fr_first) {
		const u32 place = fr_map_get(replay->fetched, first->name);
		struct fr_touch touch = { .path = fr_names_get(replay->names, first->name),
					  .missed = place == U32_MAX };

		for (u32 i = 0, process = first->process; i < FR_LINEAGE && process != U32_MAX; i++) {
			touch.lineage[i] = (u64)process + 1;
			process = fr_run_parent(replay->run, process);
		}
		if (!touch.missed)
			fr_score_settled(&player->score,
					 g_array_index(replay->log, struct fr_fetch, place).blocks, FR_USED);
		replay->now++;
		play(player, &touch);
	}
}

void fr_method_model(struct fr_replay *replay)
{
	predict_run(replay, replay->model->header->table_share);
}

void fr_method_table(struct fr_replay *replay)
{
	predict_run(replay, 256);
}

void fr_method_gru(struct fr_replay *replay)
{
	predict_run(replay, 0);
}
