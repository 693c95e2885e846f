// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <unistd.h>

#include "cmd/cmd.h"
#include "kernel/loaded.h"
#include "service/commands.h"
#include "service/models.h"

static void print_model(const char *label, u64 checksum, u64 files, bool in_use, const char *path)
{
	g_autofree char *name = fr_escape(path);

	printf("%-16s %016llx %7llu  %-6s  %s\n", label, checksum, files, in_use ? "yes" : "no", name);
}

static bool is_loaded(const char *label, const struct fr_model *model)
{
	return model->header && model->header->checksum == fr_loaded_checksum(label);
}

static void print_stored(const char *label, const struct fr_model *model, const char *path)
{
	if (model->header)
		print_model(label, model->header->checksum, model->nr_files, is_loaded(label, model),
			    path);
}

static void print_models(const char *state)
{
	g_autoptr(GArray) loaded = fr_loaded_list();
	struct fr_models models;

	fr_models_open(&models, state);
	if (models.shipped.header || models.learned.header || loaded->len)
		printf("%-16s %-16s %7s  %-6s  %s\n", "MODEL", "CHECKSUM", "FILES", "IN USE", "FILE");
	else
		printf("No models.\n");
	print_stored(FR_SHIPPED, &models.shipped, models.path);
	print_stored(FR_LEARNED, &models.learned, models.learned_path);
	fr_array_each(model, loaded, const struct fr_in_use) {
		const struct fr_model *stored = g_str_equal(model->label, FR_SHIPPED) ?
						&models.shipped : &models.learned;

		if (!fr_models_own_label(model->label) || !is_loaded(model->label, stored))
			print_model(model->label, model->checksum, model->files, true, "-");
	}
	fr_models_close(&models);
}

static void print_command(const struct fr_command *command)
{
	const time_t seconds = command->latest->time / G_TIME_SPAN_SECOND;
	g_autofree char *id = fr_run_id(command->latest);
	g_autofree char *program = fr_escape(command->program);
	g_autofree char *folder = fr_escape(command->folder);
	char when[sizeof("2000-01-01 00:00")];

	strftime(when, sizeof(when), "%F %R", localtime_r(&seconds, &(struct tm){}));
	printf("%s %s %4u %6u  %-24s %s\n", id, when, command->runs, command->files, program, folder);
}

static void list(const char *state)
{
	g_autofree char *runs = g_build_filename(state, FR_RUNS, nullptr);
	g_autoptr(GArray) commands = nullptr;
	GError *error = nullptr;
	struct fr_shelf *shelf = fr_shelf_open(runs, nullptr, &error);

	if (!shelf)
		fr_die("%s", error->message);
	print_models(state);
	commands = fr_commands(shelf);
	if (commands->len)
		printf("\n%-8s %-16s %4s %6s  %-24s %s\n", "COMMAND", "LAST KEPT", "RUNS", "FILES",
		       "PROGRAM", "MOSTLY IN");
	else
		printf("\nNo commands.\n");
	fr_array_each(command, commands, const struct fr_command)
		print_command(command);
	fr_shelf_free(shelf);
}

int fr_cmd_list(int argc, char **argv)
{
	static char *state;
	static const GOptionEntry options[] = { FR_STATE_OPTION(&state), {} };
	static const struct fr_syntax syntax = {
		"", "Show the models, and the commands that the service has learned.", options,
	};

	fr_parse(&syntax, argc, argv);
	/* The usual folder is missing only because the service has never run. */
	if (access(state ?: FR_STATE, R_OK | X_OK) && (state || errno != ENOENT))
		fr_die("cannot read %s: %s; %s", state ?: FR_STATE, g_strerror(errno),
		       errno == EACCES ? "run this as root" : "check the name");
	list(state ?: FR_STATE);
	return 0;
}
