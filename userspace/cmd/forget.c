// SPDX-License-Identifier: GPL-2.0
#include <locale.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "kernel/loaded.h"
#include "service/claim.h"
#include "service/commands.h"
#include "service/contest.h"
#include "service/scrub.h"

struct forgetting {
	struct fr_config paths;		/* as rules */
	struct fr_shelf *shelf;
	struct fr_models models;
	u32 runs;
	bool unlearned;
};

/* Changes nothing unless every word names something. */
static bool forget_commands(struct forgetting *job, char **words, GError **error)
{
	g_autofree bool *chosen = g_new0(bool, job->shelf->runs->len);

	for (; *words; words++)
		if (!strchr(*words, '/') && !fr_commands_choose(job->shelf, *words, chosen))
			return fr_fail(error, "no command '%s' in 'foreread list'; a path needs a /",
				       *words);
	for (u32 i = 0; i < job->shelf->runs->len; i++) {
		if (!chosen[i])
			continue;
		/* The model goes first, or after a crash nothing would name what it holds. */
		if (!job->unlearned && !fr_models_unlearn(&job->models, error))
			return false;
		job->unlearned = true;
		if (!fr_shelf_replace(job->shelf, i, nullptr, error))
			return false;
		job->runs++;
	}
	return fr_shelf_scan(job->shelf, error);
}

static bool forget_paths(struct forgetting *job, GError **error)
{
	struct fr_filter *filter = fr_filter_new(&job->paths, job->models.folder);
	struct fr_scrubbed scrubbed = {};
	const bool ok = !job->paths.paths->len ||
			fr_scrub(job->shelf, &job->models, filter, &scrubbed, error);

	job->runs += scrubbed.runs;
	job->unlearned |= scrubbed.model;
	fr_filter_free(filter);
	return ok;
}

static bool forget(struct forgetting *job, char **words, GError **error)
{
	/* The module may have its model from another folder. */
	const bool in_use = job->models.learned.header &&
			    job->models.learned.header->checksum == fr_loaded_checksum(FR_LEARNED);
	struct fr_contest result;
	bool ok = forget_commands(job, words, error) && forget_paths(job, error) &&
		  (!job->unlearned || fr_contest(job->shelf, &job->models, &result, error));

	if (job->unlearned)
		fr_models_reread(&job->models);
	if (in_use)
		fr_models_load(&job->models);
	fr_models_tidy(&job->models);
	fr_shelf_tidy(job->shelf);
	if (ok && (job->runs || job->unlearned))
		printf("Changed or removed %u runs%s.\n", job->runs,
		       job->unlearned ? ", and trained again" : "");
	else if (ok)
		printf("Nothing that was learned holds such a name.\n");
	return ok;
}

static bool forget_in(const char *state, char **words, GError **error)
{
	g_autofree char *runs = g_build_filename(state, FR_RUNS, nullptr);
	const int claim = fr_claim_borrow(state, error);
	struct forgetting job = { .shelf = claim < 0 ? nullptr : fr_shelf_open(runs, nullptr, error) };
	bool ok;

	if (!job.shelf)
		return false;
	fr_config_init(&job.paths);
	for (char **word = words; *word; word++) {
		g_autofree char *path = g_canonicalize_filename(*word, nullptr);

		if (strchr(*word, '/'))
			fr_config_add_path(&job.paths, path, false);
	}
	fr_models_open(&job.models, state);

	ok = forget(&job, words, error);

	fr_models_close(&job.models);
	fr_config_clear(&job.paths);
	fr_shelf_free(job.shelf);
	close(claim);
	return ok;
}

int fr_cmd_forget(int argc, char **argv)
{
	static char *state;
	static const GOptionEntry options[] = { FR_STATE_OPTION(&state), {} };
	static const struct fr_syntax syntax = {
		"COMMAND|PATH...",
		"Remove commands or paths from the service's runs and model.  A COMMAND is an id\n"
		"or a program's name from 'foreread list'.  A PATH has a /, and covers all below it.",
		options, 1, UINT_MAX,
	};
	char **words = fr_parse(&syntax, argc, argv);
	g_autofree char *folder = g_canonicalize_filename(state ?: FR_STATE, nullptr);
	GError *error = nullptr;

	/* Patterns must match names that are not valid text. */
	setlocale(LC_CTYPE, "C");
	if (!forget_in(folder, words, &error))
		fr_die("%s", error->message);
	return 0;
}
