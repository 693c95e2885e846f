// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "status/status.h"

static constexpr int WATCH_SECONDS = 2;
#define CLEAR_SCREEN	"\033[H\033[J"

static struct fr_status read_or_die(void)
{
	struct fr_status status;
	GError *error = nullptr;

	if (!fr_status_read(&status, &error))
		fr_die("%s", error->message);
	return status;
}

static void show(bool json, const struct fr_status *status)
{
	if (json) {
		fr_status_print_json(status, nullptr);
		return;
	}
	printf("%s", isatty(STDOUT_FILENO) ? CLEAR_SCREEN : "\n");
	fr_status_print(status, nullptr);
	printf("\nCounted since this watch began; every %d s.\n", WATCH_SECONDS);
}

static void watch(bool json, const struct fr_status *start)
{
	do {
		struct fr_status status = read_or_die();

		fr_status_subtract(&status, start);
		show(json, &status);
		fr_status_clear(&status);
	} while (!fflush(stdout) && !sleep(WATCH_SECONDS));
}

static void report(bool json, bool prometheus, const struct fr_status *status)
{
	g_autofree char *metrics = nullptr;
	struct fr_status recent;
	GError *error = nullptr;

	if (!fr_status_read_recent(&recent, &error))
		fr_die("%s", error->message);
	if (json) {
		fr_status_print_json(status, &recent);
	} else if (prometheus) {
		metrics = fr_status_prometheus(status, &recent);
		fputs(metrics, stdout);
	} else {
		fr_status_print(status, &recent);
	}
	fr_status_clear(&recent);
}

int fr_cmd_status(int argc, char **argv)
{
	static gboolean watching, json, prometheus;
	static const GOptionEntry options[] = {
		{ "watch", 'w', 0, G_OPTION_ARG_NONE, &watching,
		  "Count from now on, and show that every 2 seconds" },
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one line of JSON" },
		{ "prometheus", 0, 0, G_OPTION_ARG_NONE, &prometheus,
		  "Print metrics for node_exporter's textfile collector" },
		{}
	};
	static const struct fr_syntax syntax = {
		"", "Show whether foreread has helped, in all and lately, or else why not.",
		options,
	};
	struct fr_status status;

	fr_parse(&syntax, argc, argv);
	if (prometheus && (json || watching))
		fr_usage_error("--prometheus goes with neither --json nor --watch");
	status = read_or_die();
	if (watching)
		watch(json, &status);
	else
		report(json, prometheus, &status);
	fr_status_clear(&status);
	return 0;
}
