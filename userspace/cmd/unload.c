// SPDX-License-Identifier: GPL-2.0
#include "cmd/cmd.h"
#include "kernel/loaded.h"

static bool unload(const char *label)
{
	g_autoptr(GError) error = nullptr;

	if (!fr_loaded_remove(label, &error))
		fr_warn("%s", error->message);
	return !error;
}

int fr_cmd_unload(int argc, char **argv)
{
	static const struct fr_syntax syntax = {
		"[NAME...]",
		"Take models out of use.  With no NAME, that is the one that was loaded with none.",
		nullptr, 0, UINT_MAX,
	};
	char **label = fr_parse(&syntax, argc, argv);
	bool ok = *label || unload(FR_DEFAULT_LABEL);

	for (; *label; label++)
		ok &= unload(g_strstrip(*label));
	return !ok;
}
