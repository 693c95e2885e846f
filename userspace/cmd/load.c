// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "kernel/loaded.h"
#include "kernel/module.h"
#include "service/models.h"

#define SUFFIX ".model"

static bool check_label(const char *label, GError **error)
{
	return fr_label_check(label, error) &&
	       (!fr_models_own_label(label) ||
		fr_fail(error, "the name '%s' is the service's; choose another", label));
}

static bool read_model(const char *path, struct fr_model *model, GError **error)
{
	if (!g_str_equal(path, "-"))
		return fr_model_read(path, model, error);
	if (isatty(STDIN_FILENO))
		return fr_fail(error, "standard input is a terminal; pipe a model in, or name its file");
	return fr_model_read_stream(stdin, "standard input", model, error);
}

static bool load_file(const char *label, const char *path)
{
	g_autoptr(GError) error = nullptr;
	struct fr_model model = {};

	if (!check_label(label, &error) || !read_model(path, &model, &error) ||
	    !fr_loaded_add(label, &model, &error))
		fr_warn("%s", error->message);
	fr_model_clear(&model);
	return !error;
}

/* One bad file keeps no other out.  Hidden ones may be copies that are under way. */
static bool load_folder(const char *folder, u32 *found)
{
	struct dirent **entries = nullptr;
	const int count = scandir(folder, &entries, nullptr, alphasort);
	bool ok = count >= 0 || errno == ENOENT;

	if (!ok)
		fr_warn("cannot read %s: %s", folder, g_strerror(errno));
	for (int i = 0; i < count; i++) {
		g_autofree struct dirent *entry = entries[i];
		g_autofree char *path = g_build_filename(folder, entry->d_name, nullptr);
		char *suffix = strrchr(entry->d_name, '.');

		if (*entry->d_name == '.')
			continue;
		if (suffix && !g_ascii_strcasecmp(suffix, SUFFIX))
			*suffix = '\0';
		ok &= load_file(entry->d_name, path);
		++*found;
	}
	free((void *)entries);
	return ok;
}

/* The service's come last, because of two models that know a file the later one guesses. */
static bool load_state(const char *state)
{
	g_autofree char *folder = g_build_filename(state, FR_BOOT_MODELS, nullptr);
	struct fr_models models;
	u32 found = 0;
	bool ok = load_folder(folder, &found);

	fr_models_open(&models, state);
	if (models.shipped.header || models.learned.header) {
		ok &= fr_models_load(&models);
	} else if (!found) {
		fr_warn("found no model in %s; check the name and its permissions", state);
		ok = false;
	}
	fr_models_close(&models);
	return ok;
}

int fr_cmd_load(int argc, char **argv)
{
	static char *label, *state;
	static const GOptionEntry options[] = {
		{ "name", 'n', 0, G_OPTION_ARG_FILENAME, &label,
		  "Use it beside the models with other names (default: " FR_DEFAULT_LABEL ")", "NAME" },
		{ "state", 0, 0, G_OPTION_ARG_FILENAME, &state,
		  "In place of MODEL: the service's models in DIR, and all in DIR/" FR_BOOT_MODELS,
		  "DIR" },
		{}
	};
	static const struct fr_syntax syntax = {
		"MODEL",
		"Put a model in use; - is standard input.  If it is refused, nothing changes.",
		options, 0, 1,
	};
	const char *path = *fr_parse(&syntax, argc, argv);
	g_autoptr(GError) error = nullptr;

	if (!path == !state)
		fr_usage_error("expected MODEL or else --state DIR");
	if (label && state)
		fr_usage_error("--name goes with MODEL, and not with --state");
	if (!(path ? load_file(label ? g_strstrip(label) : FR_DEFAULT_LABEL, path) : load_state(state)))
		return EXIT_FAILURE;
	if (!fr_module_check_kprobes(&error))
		fr_warn("%s", error->message);
	return 0;
}
