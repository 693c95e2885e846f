// SPDX-License-Identifier: GPL-2.0
#include "kernel/loaded.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "kernel/module.h"

GArray *fr_loaded_list(void)
{
	enum { LABEL, CHECKSUM, FILES, SIZE, COLUMNS };
	g_autofree char *text = fr_module_read(FR_SYSFS "/models", nullptr);
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);
	GArray *list = fr_array_new(struct fr_in_use);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = g_strsplit(*line, " ", 0);
		struct fr_in_use model = {};

		if (g_strv_length(words) < COLUMNS)
			continue;
		g_strlcpy(model.label, words[LABEL], sizeof(model.label));
		model.checksum = g_ascii_strtoull(words[CHECKSUM], nullptr, 16);
		model.files = g_ascii_strtoull(words[FILES], nullptr, 10);
		model.size = g_ascii_strtoull(words[SIZE], nullptr, 10);
		g_array_append_val(list, model);
	}
	return list;
}

u64 fr_loaded_checksum(const char *label)
{
	g_autoptr(GArray) list = fr_loaded_list();

	fr_array_each(model, list, const struct fr_in_use)
		if (!g_ascii_strcasecmp(model->label, label))
			return model->checksum;
	return 0;
}

bool fr_label_check(const char *label, GError **error)
{
	return fr_label_is_valid(label) ||
	       fr_fail(error, "'%s' is no name for a model; use up to %d letters, digits and "
		       FR_LABEL_PUNCTUATION ", with a letter or digit first", label, FR_LABEL_MAX);
}

/* sysfs takes one page of each write. */
static bool write_all(int fd, const void *bytes, size_t size)
{
	for (ssize_t done; size; bytes += done, size -= done) {
		done = write(fd, bytes, size);
		if (done < 0)
			return false;
	}
	return true;
}

static bool explain_refusal(const char *label, int cause, GError **error)
{
	if (cause == EDQUOT)
		return fr_fail(error, "no room for '%s': %d models are loaded; see 'foreread list', and unload one",
			       label, FR_MAX_MODELS);
	if (cause == ENOSPC)
		return fr_fail(error, "no room for '%s': all models together may take %u MiB; unload one",
			       label, FR_MODELS_MAX_BYTES >> 20);
	return fr_module_explain(FR_SYSFS "/model", cause, error);
}

static bool upload(int fd, const char *label, const struct fr_model *model, GError **error)
{
	return write_all(fd, model->header, model->header->size) ||
	       explain_refusal(label, errno, error);
}

static bool upload_labelled(const char *label, const struct fr_model *model, GError **error)
{
	const int fd = fr_module_open(FR_SYSFS "/load", O_WRONLY, error);
	bool ok;

	if (fd < 0)
		return false;
	ok = dprintf(fd, "%s\n", label) < 0 ? explain_refusal(label, errno, error) :
					      upload(fd, label, model, error);
	close(fd);
	return ok;
}

/* The plain file serves an older module too, which stays after an upgrade until the next boot. */
bool fr_loaded_add(const char *label, const struct fr_model *model, GError **error)
{
	const int fd = fr_label_check(label, error) ?
		       fr_module_open(FR_SYSFS "/model", O_WRONLY, error) : -1;
	bool ok;

	if (fd < 0)
		return false;
	/* The module takes one upload at a time, and drops the earlier of two. */
	flock(fd, LOCK_EX);
	ok = g_str_equal(label, FR_DEFAULT_LABEL) ? upload(fd, label, model, error) :
						    upload_labelled(label, model, error);
	close(fd);
	return ok;
}

bool fr_loaded_remove(const char *label, GError **error)
{
	g_autoptr(GError) refusal = nullptr;

	if (!fr_label_check(label, error))
		return false;
	if (fr_module_write(FR_SYSFS "/unload", label, &refusal))
		return true;
	if (!access(FR_SYSFS "/models", R_OK) && !fr_loaded_checksum(label))
		return fr_fail(error, "no model '%s' is loaded; see 'foreread list'", label);
	return fr_fail(error, "%s", refusal->message);
}

bool fr_loaded_drop(const char *label, GError **error)
{
	return !fr_loaded_checksum(label) || fr_loaded_remove(label, error);
}

bool fr_loaded_set_only(const char *label, GError **error)
{
	return fr_module_write(FR_SYSFS "/only", label, error);
}
