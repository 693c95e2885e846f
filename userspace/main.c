// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "cmd/cmd.h"
#include "util/cli.h"

static constexpr int MAX_TYPOS = 2;

static const struct verb {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *about;
} verbs[] = {
	{ "try", fr_cmd_try, "time a command with foreread and without" },
	{ "record", fr_cmd_record, "run a command and record the files that it reads" },
	{ "import", fr_cmd_import, "turn an strace log into a trace" },
	{ "train", fr_cmd_train, "learn a model from traces" },
	{ "load", fr_cmd_load, "put a model in use" },
	{ "unload", fr_cmd_unload, "take a model out of use" },
	{ "learn", fr_cmd_learn, "record, train and load in the background" },
	{ "list", fr_cmd_list, "show the models and the commands learned" },
	{ "forget", fr_cmd_forget, "remove a command or a path from what was learned" },
	{ "status", fr_cmd_status, "show whether foreread is helping" },
	{ "eval", fr_cmd_eval, "measure how well a model predicts traces" },
	{ "inspect", fr_cmd_inspect, "show what a trace or a model holds" },
};

static int help(void)
{
	printf("Usage: foreread VERB [ARGUMENT...]\n\n"
	       "Teach the foreread module which files to read ahead.\n\n");
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
		printf("  %-9s%s\n", verbs[i].name, verbs[i].about);
	printf("\n'foreread VERB --help' says more.\n");
	return 0;
}

/* Whether adding, dropping, changing or swapping @most letters turns @a into @b. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_TYPOS
static bool is_near(const char *a, const char *b, int most)
{
	while (*a && g_ascii_tolower(*a) == *b) {
		a++;
		b++;
	}
	if (!*a || !*b)
		return strlen(a) + strlen(b) <= (size_t)most;
	return most && (is_near(a + 1, b, most - 1) || is_near(a, b + 1, most - 1) ||
			is_near(a + 1, b + 1, most - 1) ||
			(a[0] == b[1] && a[1] == b[0] && is_near(a + 2, b + 2, most - 1)));
}

[[noreturn]] static void refuse(const char *word)
{
	for (int most = 1; most <= MAX_TYPOS && (size_t)most < strlen(word); most++)
		for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
			if (is_near(word, verbs[i].name, most))
				fr_usage_error("unknown verb '%s' (did you mean '%s'?)", word,
					       verbs[i].name);
	fr_usage_error("unknown verb '%s'", word);
}

static int dispatch(int argc, char **argv)
{
	if (!argc)
		fr_usage_error("expected a verb");
	if (!strcmp(*argv, "--help") || !strcmp(*argv, "-h") || !strcmp(*argv, "help"))
		return help();
	if (!strcmp(*argv, "--version"))
		return puts("foreread " FR_VERSION) == EOF;

	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
		if (!g_ascii_strcasecmp(*argv, verbs[i].name)) {
			g_autofree char *name = g_strconcat("foreread ", verbs[i].name, nullptr);

			g_set_prgname(name);
			return verbs[i].run(argc, argv);
		}
	}
	refuse(*argv);
}

int main(int argc, char **argv)
{
	int status;

	setlocale(LC_CTYPE, "");
	g_set_prgname("foreread");
	status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout))
		fr_die("cannot write the output: %s", g_strerror(errno));
	return status;
}
