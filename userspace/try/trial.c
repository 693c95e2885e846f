// SPDX-License-Identifier: GPL-2.0
#include "try/trial.h"

#include <unistd.h>

#include "kernel/loaded.h"
#include "kernel/module.h"
#include "kernel/recorder.h"
#include "learn/train.h"
#include "try/evict.h"

static bool goes_on(struct fr_trial *trial, GError **error)
{
	fr_child_wait(&trial->child, 0);
	return !trial->child.interrupted || fr_fail(error, "interrupted");
}

static bool went_well(struct fr_trial *trial, const char *what, GError **error)
{
	return goes_on(trial, error) &&
	       (!trial->child.status ||
		fr_fail(error, "'%s' ended with status %d; it must succeed each time", what,
			trial->child.status));
}

static bool run(struct fr_trial *trial, char *const *command, const char *what, GError **error)
{
	if (!goes_on(trial, error) || !fr_child_start(&trial->child, command, error))
		return false;
	fr_child_finish(&trial->child);
	return went_well(trial, what, error);
}

static bool shell(struct fr_trial *trial, char *line, GError **error)
{
	return !line || run(trial, (char *[]){ "/bin/sh", "-c", line, nullptr }, line, error);
}

static bool record_to(struct fr_trial *trial, const char *path, GError **error)
{
	struct fr_recorder *recorder = fr_recorder_new(path, nullptr, error);
	const bool ok = recorder && fr_child_start(&trial->child, trial->command, error) &&
			(fr_recorder_follow(recorder, &trial->child) ||
			 fr_fail(error, "cannot record the command"));

	g_clear_pointer(&recorder, fr_recorder_free);
	return ok && went_well(trial, *trial->command, error);
}

static bool record(struct fr_trial *trial, struct fr_corpus *corpus, GError **error)
{
	g_autofree char *folder = g_dir_make_tmp("foreread-XXXXXX", error);
	g_autofree char *path = nullptr;
	bool ok;

	if (!folder)
		return false;
	path = g_build_filename(folder, "trace", nullptr);
	ok = record_to(trial, path, error) && fr_corpus_add(corpus, path, error);
	unlink(path);
	rmdir(folder);
	return ok;
}

/* The module is off in between, or it would take the evictions' opens for the command's. */
static bool time_run(struct fr_trial *trial, const struct fr_corpus *corpus, enum fr_way way,
		     double *ms, GError **error)
{
	const bool cold = way != FR_WAY_WARM;
	gint64 start;

	if (!shell(trial, trial->before, error) || (cold && !shell(trial, trial->evict, error)))
		return false;
	if (cold && !trial->evict) {
		const u32 evicted = fr_evict(fr_corpus_run(corpus, 0), corpus->names);

		trial->evicted = MIN(trial->evicted, evicted);
	}
	if (!fr_module_switch(cold && way != FR_WAY_STOCK, error))
		return false;
	start = g_get_monotonic_time();
	if (!run(trial, trial->command, *trial->command, error))
		return false;
	*ms = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
	return fr_module_switch(false, error);
}

static bool time_way(struct fr_trial *trial, const struct fr_corpus *corpus, enum fr_way way,
		     GError **error)
{
	bool ok = true;

	if (way == FR_WAY_NO_MODEL)
		ok = fr_loaded_set_only(FR_TRIAL_LABEL, error) && fr_loaded_drop(FR_TRIAL_LABEL, error);
	else if (way == FR_WAY_MODEL)
		ok = fr_loaded_add(FR_TRIAL_LABEL, &trial->model, error);
	for (int i = 0; i < trial->runs && ok; i++)
		ok = time_run(trial, corpus, way, &trial->ms[way][i], error);
	return ok;
}

bool fr_trial_run(struct fr_trial *trial, GError **error)
{
	const struct fr_settings settings = fr_default_settings(false);
	struct fr_corpus *corpus = fr_corpus_new();
	bool ok = fr_module_switch(false, error) && shell(trial, trial->before, error) &&
		  record(trial, corpus, error) &&
		  (trial->model.header || fr_train(corpus, &settings, &trial->model, error));

	trial->files = corpus->files->len;
	trial->evicted = trial->files;
	for (int way = 0; way < FR_WAYS && ok; way++)
		ok = time_way(trial, corpus, way, error);
	fr_corpus_free(corpus);
	return ok;
}
