// SPDX-License-Identifier: GPL-2.0
/*
 * Before it saves a model, the service makes an empty file "wrote-CHECKSUM".
 * A "model" without such a mark was shipped, and is only ever read.  The service's
 * own then goes in "learned" and gets no mark, so a copy of that can be shipped too.
 */
#include "service/models.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "kernel/loaded.h"
#include "util/output.h"

#define WROTE	"wrote"
#define DRAFT	"model.partial"

static u64 checksum_of(const struct fr_model *model)
{
	return model->header ? model->header->checksum : 0;
}

static bool learns_in_place(const struct fr_models *models)
{
	return g_str_equal(models->learned_path, models->path);
}

static char *mark_for(const struct fr_models *models, u64 checksum)
{
	return g_strdup_printf("%s/" WROTE "-%016llx", models->folder, checksum);
}

static bool is_marked(const struct fr_models *models, u64 checksum)
{
	g_autofree char *mark = mark_for(models, checksum);

	return !access(mark, F_OK);
}

/* By the header alone, so that the service can replace a damaged model of its own. */
static bool is_foreign(const struct fr_models *models)
{
	const int fd = open(models->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct fr_model_header header;
	bool whole;

	if (fd < 0)
		return errno != ENOENT;
	whole = read(fd, &header, sizeof(header)) == sizeof(header);
	close(fd);
	return !whole || !is_marked(models, header.checksum);
}

static void read_if_there(const char *path, struct fr_model *model)
{
	g_autoptr(GError) error = nullptr;

	if (!access(path, F_OK) && !fr_model_read(path, model, &error))
		fr_warn("%s", error->message);
}

void fr_models_reread(struct fr_models *models)
{
	fr_model_clear(&models->shipped);
	fr_model_clear(&models->learned);
	g_free(models->learned_path);
	if (is_foreign(models)) {
		read_if_there(models->path, &models->shipped);
		models->learned_path = g_strconcat(models->folder, "/" FR_LEARNED, nullptr);
	} else {
		models->learned_path = g_strdup(models->path);
	}
	read_if_there(models->learned_path, &models->learned);
}

void fr_models_open(struct fr_models *models, const char *folder)
{
	*models = (struct fr_models){ g_strdup(folder), g_strconcat(folder, "/model", nullptr) };
	fr_models_reread(models);
}

void fr_models_close(struct fr_models *models)
{
	fr_model_clear(&models->shipped);
	fr_model_clear(&models->learned);
	g_free(models->learned_path);
	g_free(models->path);
	g_free(models->folder);
}

const struct fr_model *fr_models_learned(const struct fr_models *models)
{
	return models->learned.header ? &models->learned : nullptr;
}

bool fr_models_own_label(const char *label)
{
	return !g_ascii_strcasecmp(label, FR_SHIPPED) || !g_ascii_strcasecmp(label, FR_LEARNED);
}

static bool load(const char *label, const struct fr_model *model)
{
	g_autoptr(GError) error = nullptr;

	if (fr_loaded_checksum(label) == checksum_of(model))
		return true;
	if (!(model->header ? fr_loaded_add(label, model, &error) : fr_loaded_drop(label, &error)))
		fr_warn("%s", error->message);
	else if (model->header)
		fr_warn("loaded the %s model %016llx, of %u files", label, checksum_of(model),
			model->nr_files);
	return !error;
}

bool fr_models_load(const struct fr_models *models)
{
	const bool shipped = load(FR_SHIPPED, &models->shipped);

	return load(FR_LEARNED, &models->learned) && shipped;
}

void fr_models_tidy(const struct fr_models *models)
{
	/* With the endings of GLib's temporary files. */
	static const char written[] =
		"^(" FR_LEARNED "|(" WROTE "-[0-9a-f]{16}|" DRAFT ")(\\.\\w{6})?)\\z";
	g_autofree char *mark = mark_for(models, checksum_of(&models->learned));
	g_autoptr(GDir) dir = g_dir_open(models->folder, 0, nullptr);
	const char *name;

	/* Without its mark, a damaged model would pass for a shipped one. */
	if (!models->learned.header && learns_in_place(models) && !is_foreign(models))
		unlink(models->path);
	while (dir && (name = g_dir_read_name(dir))) {
		g_autofree char *path = g_strconcat(models->folder, "/", name, nullptr);

		if (g_regex_match_simple(written, name, G_REGEX_RAW, 0) &&
		    !g_str_equal(path, learns_in_place(models) ? mark : models->learned_path))
			unlink(path);
	}
}

static bool may_change(const struct fr_models *models, GError **error)
{
	return !learns_in_place(models) || !is_foreign(models) ||
	       fr_fail(error, "%s was put there meanwhile, and stays", models->path);
}

bool fr_models_save(const struct fr_models *models, const struct fr_model *learned, GError **error)
{
	g_autofree char *mark = mark_for(models, checksum_of(learned));
	g_autofree char *draft = g_strconcat(models->folder, "/" DRAFT, nullptr);

	return fr_output_save(draft, learned->header, learned->header->size, error) &&
	       (!learns_in_place(models) || fr_output_save(mark, "", 0, error)) &&
	       may_change(models, error) &&
	       (!rename(draft, models->learned_path) ||
		fr_fail(error, "%s: %s", models->learned_path, g_strerror(errno)));
}

bool fr_models_unlearn(struct fr_models *models, GError **error)
{
	fr_model_clear(&models->learned);
	return may_change(models, error) && fr_output_remove(models->learned_path, error);
}
