// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "cmd/cmd.h"
#include "kernel/module.h"

int fr_cmd_status(int argc, char **argv)
{
	static const struct fr_syntax syntax = { "", "Show the module's counters." };
	g_autoptr(GError) error = NULL;
	g_autofree char *stats = NULL;

	fr_parse(&syntax, argc, argv);
	stats = fr_module_read(FR_DEBUGFS "/stats", &error);
	if (!stats)
		fr_die("%s", error->message);
	puts(stats);
	return 0;
}
