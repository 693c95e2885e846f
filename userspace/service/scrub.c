// SPDX-License-Identifier: GPL-2.0
#include "service/scrub.h"

#include "service/bounds.h"
#include "util/output.h"

/* The names of files and lookups alike. */
static u32 count_barred(const struct fr_model *model, const struct fr_filter *filter)
{
	g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);

	if (!model->header || !model->nr_files)
		return 0;
	for (u32 id = 0; id < model->nr_files; id++)
		if (fr_filter_rules_out(filter, fr_model_name(model, id).text))
			g_hash_table_add(set, (char *)fr_model_name(model, id).text);
	for (u32 i = model->files[0].lookups; i < model->files[model->nr_files].lookups; i++) {
		const char *name = model->names + (model->lookups[i] & ~FR_LOOKUP_DIR);

		if (fr_filter_rules_out(filter, name))
			g_hash_table_add(set, (char *)name);
	}
	return g_hash_table_size(set);
}

static bool must_unlearn(const struct fr_models *models, const struct fr_filter *filter)
{
	const u32 shipped = count_barred(&models->shipped, filter);

	if (shipped)
		fr_warn("%u such names stay in %s, which was shipped; replace or remove it yourself",
			shipped, models->path);
	return count_barred(&models->learned, filter);
}

/* A damaged run goes too: it teaches nothing, and nobody can say what it holds. */
static bool scrub_run(const struct fr_shelf *shelf, u32 i, const struct fr_filter *filter,
		      struct fr_scrubbed *result, GError **error)
{
	g_autoptr(GByteArray) records = fr_shelf_read(shelf, i);
	struct fr_sketch sketch;
	struct fr_take take;
	bool clean = true, done;

	if (!records)
		return fr_shelf_replace(shelf, i, nullptr, error);
	fr_take_init(&take);
	fr_records_each(record, records->data, records->len) {
		clean &= !fr_record_has_name(record) || !fr_filter_rules_out(filter, record->name);
		fr_take_add(&take, record, filter);
	}
	result->runs += !clean;
	/* 0.1.0 sketched whole paths, and its runs would not pass for the same commands. */
	sketch = fr_take_sketch(&take);
	if (clean && !memcmp(&sketch, &fr_shelf_run(shelf, i)->sketch, sizeof(sketch)))
		done = true;
	else
		done = take.nr_files >= FR_RUN_MIN_FILES && fr_shelf_replace(shelf, i, &take, nullptr);
	fr_take_clear(&take);
	/* Too little is left of it, or the disk is full. */
	return done || clean || fr_shelf_replace(shelf, i, nullptr, error);
}

bool fr_scrub(struct fr_shelf *shelf, struct fr_models *models, const struct fr_filter *filter,
	      struct fr_scrubbed *result, GError **error)
{
	bool ok;

	*result = (struct fr_scrubbed){ .model = must_unlearn(models, filter) };
	ok = !result->model || fr_models_unlearn(models, error);
	for (u32 i = 0; i < shelf->runs->len && ok; i++)
		ok = scrub_run(shelf, i, filter, result, error);
	return ok && fr_shelf_scan(shelf, error);
}

/* Reading every run at each boot would delay recording, just when the daemons start. */
bool fr_scrub_if_due(struct fr_shelf *shelf, struct fr_models *models,
		     const struct fr_filter *filter, struct fr_scrubbed *result, GError **error)
{
	g_autofree char *path = g_build_filename(models->folder, "scrubbed", nullptr);
	g_autofree char *done = nullptr, *wanted = nullptr;
	u64 hash = 0;

	fr_array_each(rule, shelf->config->paths, const struct fr_rule)
		hash = fr_name_hash(fr_name_of(rule->pattern), hash + rule->include);
	wanted = g_strdup_printf("%016llx\n", hash);
	*result = (struct fr_scrubbed){};
	if (g_file_get_contents(path, &done, nullptr, nullptr) && g_str_equal(done, wanted))
		return true;
	if (!fr_output_remove(path, error) || !fr_scrub(shelf, models, filter, result, error))
		return false;
	/* On a full disk the service still starts, and does this again the next time. */
	(void)fr_output_save(path, wanted, strlen(wanted), nullptr);
	return true;
}
