// SPDX-License-Identifier: GPL-2.0
/*
 * No run is held out: a daemon starts once per boot, and its only run must both
 * teach and judge.  So the scores flatter the candidate, and serve only to keep
 * a model that has lost nothing from giving way to one that has.
 *
 * Throughout, a run that is damaged or was given up meanwhile is left out.
 */
#include "service/contest.h"

#include "learn/train.h"
#include "service/bounds.h"
#include "service/fold.h"
#include "service/worth.h"

static bool gather(const struct fr_shelf *shelf, struct fr_corpus *corpus, GError **error)
{
	g_autofree struct fr_fold *folds = g_new0(struct fr_fold, shelf->runs->len);
	struct fr_copies *copies = fr_copies_new();
	bool ok = true;

	for (u32 i = shelf->runs->len; i--;) {
		g_autoptr(GByteArray) records = fr_shelf_read(shelf, i);

		if (records)
			folds[i] = fr_copies_add(copies, records);
	}
	for (u32 i = 0; i < shelf->runs->len && ok; i++) {
		g_autoptr(GByteArray) records = fr_shelf_read(shelf, i);
		g_autoptr(GByteArray) folded = records ? fr_fold_apply(folds[i], records) : nullptr;

		ok = !folded || fr_corpus_take(corpus, fr_run_of(folded, corpus->names), error);
	}
	fr_copies_free(copies);
	return ok;
}

/* Each command counts the same, so that a short new one is not lost in the others' noise. */
static double score(const struct fr_model *model, const struct fr_shelf *shelf, u32 *commands)
{
	g_autoptr(GHashTable) sizes = fr_map_new();
	struct fr_names *names = fr_names_new();
	struct fr_replay *replay = fr_replay_new(model, names);
	double sum = 0;

	*commands = 0;
	for (u32 i = shelf->runs->len; i-- && *commands < FR_MAX_JUDGED;) {
		g_autoptr(GByteArray) records = nullptr;
		struct fr_worth worth;
		struct fr_run *run;

		if (!fr_shelf_run(shelf, i)->newer)
			records = fr_shelf_read(shelf, i);
		if (!records)
			continue;
		run = fr_run_of(records, names);
		worth = fr_worth_replayed(replay, run, sizes);
		sum += worth.saved / MAX(worth.wait, 1);
		++*commands;
		fr_run_free(run);
	}
	fr_replay_free(replay);
	fr_names_free(names);
	return sum / MAX(*commands, 1);
}

bool fr_contest(const struct fr_shelf *shelf, const struct fr_models *models,
		struct fr_contest *result, GError **error)
{
	const struct fr_settings settings = fr_default_settings(false);
	const struct fr_model *current = fr_models_learned(models);
	struct fr_corpus *corpus = fr_corpus_new();
	struct fr_model candidate = {};
	bool ok = gather(shelf, corpus, error);

	*result = (struct fr_contest){ .trained_on = corpus->runs->len };
	ok = ok && (!result->trained_on || fr_train(corpus, &settings, &candidate, error));
	fr_corpus_free(corpus);
	if (!candidate.header)
		return ok;

	result->current = current ? score(current, shelf, &result->commands) : 0;
	result->candidate = score(&candidate, shelf, &result->commands);
	result->won = !current || result->candidate > result->current;
	ok = !result->won || fr_models_save(models, &candidate, error);
	fr_model_clear(&candidate);
	return ok;
}
