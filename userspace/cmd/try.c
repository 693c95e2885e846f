// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "cmd/cmd.h"
#include "service/models.h"
#include "try/loan.h"
#include "try/table.h"

static struct fr_trial trial = { .runs = 3 };
static char *model, *state;
static gboolean yes;

static bool agrees(GError **error)
{
	g_autofree char *line = g_strjoinv(" ", trial.command);
	g_autofree char *shown = fr_escape(line);
	char answer[8];

	fprintf(stderr, "This runs '%s' %d times, as this user.  Go on? [y/N] ", shown,
		1 + FR_WAYS * trial.runs);
	return (fgets(answer, sizeof(answer), stdin) && g_ascii_tolower(*answer) == 'y') ||
	       fr_fail(error, "nothing was run");
}

static bool measure(const struct fr_loan *loan, GError **error)
{
	g_autoptr(GError) trouble = nullptr;
	bool ok;

	if (!fr_child_init(&trial.child, error))
		return false;
	trial.child.quiet = true;
	ok = fr_trial_run(&trial, error);
	if (fr_loan_restore(loan, &trouble))
		return ok;
	if (!ok)
		fr_warn("%s", (*error)->message);
	g_clear_error(error);
	return fr_fail(error, "cannot restore the module: %s", trouble->message);
}

static int try(void)
{
	g_autoptr(GError) error = nullptr;
	g_autofree char *table = nullptr;
	struct fr_loan loan;

	if (model && !fr_model_read(model, &trial.model, &error))
		fr_die("%s", error->message);
	if (fr_loan_take(&loan, state ?: FR_STATE, &error) &&
	    (yes || agrees(&error)) && measure(&loan, &error))
		table = fr_trial_table(&trial);
	fr_loan_end(&loan);
	fr_model_clear(&trial.model);
	if (table)
		return fputs(table, stdout) == EOF;
	fr_warn("%s", error->message);
	return trial.child.interrupted ? 128 + trial.child.interrupted : EXIT_FAILURE;
}

int fr_cmd_try(int argc, char **argv)
{
	static const GOptionEntry options[] = {
		{ "runs", 'n', 0, G_OPTION_ARG_INT, &trial.runs, "Of each kind (default 3)", "N" },
		{ "yes", 'y', 0, G_OPTION_ARG_NONE, &yes, "Do not ask before running the command" },
		{ "before", 'b', 0, G_OPTION_ARG_FILENAME, &trial.before,
		  "A shell command to run before each run, such as 'make clean'", "LINE" },
		{ "evict", 0, 0, G_OPTION_ARG_FILENAME, &trial.evict,
		  "A shell command that makes the cache cold, such as a remount", "LINE" },
		{ "model", 'm', 0, G_OPTION_ARG_FILENAME, &model,
		  "Time this model rather than one of the command's own", "MODEL" },
		FR_STATE_OPTION(&state),
		{}
	};
	static const struct fr_syntax syntax = {
		"-- COMMAND...",
		"Show what a command would gain: time it cold with foreread off, with no model and\n"
		"with a model of its own, and then warm.  Only its own files are evicted.",
		options, 1, UINT_MAX, true,
	};

	trial.command = fr_parse(&syntax, argc, argv);
	if (trial.runs < 1 || trial.runs > FR_MAX_TRIES)
		fr_usage_error("--runs takes 1 to %d", FR_MAX_TRIES);
	if (!yes && !isatty(STDIN_FILENO))
		fr_usage_error("this runs the command %d times, and cannot ask; agree with --yes",
			       1 + FR_WAYS * trial.runs);
	return try();
}
