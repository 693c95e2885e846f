// SPDX-License-Identifier: GPL-2.0
/* No label's value needs escaping: each is a word of ours, a number or a model's label. */
#include <stdio.h>

#include "status/status.h"

#define NANOSECONDS "_ns"

/* The samples of one metric must stand together, so they are gathered first. */
struct metrics {
	GPtrArray *texts;	/* GString, in order */
	GHashTable *by_name;
};

static void add(struct metrics *metrics, const char *name, bool gauge, const char *help,
		const char *labels, const char *value)
{
	g_autofree char *full = g_strconcat("foreread_", name, gauge ? "" : "_total", nullptr);
	GString *text = g_hash_table_lookup(metrics->by_name, full);

	if (!text) {
		text = g_string_new(nullptr);
		g_string_printf(text, "# HELP %s %s\n# TYPE %s %s\n", full, help, full,
				gauge ? "gauge" : "counter");
		g_ptr_array_add(metrics->texts, text);
		g_hash_table_insert(metrics->by_name, g_strdup(full), text);
	}
	g_string_append_printf(text, "%s%s %s\n", full, labels, value);
}

static void add_gauge(struct metrics *metrics, const char *name, const char *help,
		      const char *labels, u64 value)
{
	g_autofree char *text = g_strdup_printf("%llu", value);

	add(metrics, name, true, help, labels, text);
}

/* Of the @kind "source" or "model" that is called @owner, or with NULLs of the whole. */
static void add_counter(struct metrics *metrics, const char *kind, const char *owner,
			const char *counter, s64 count)
{
	const bool is_time = g_str_has_suffix(counter, NANOSECONDS);
	const size_t stem = strlen(counter) - (is_time ? strlen(NANOSECONDS) : 0);
	g_autofree char *name = g_strdup_printf("%s%s%.*s%s", kind ?: "", kind ? "_" : "", (int)stem,
						counter, is_time ? "_seconds" : "");
	g_autofree char *help = g_strdup_printf("The module's counter %s%s%s.", counter,
						kind ? ", for each " : "", kind ?: "");
	g_autofree char *labels = kind ? g_strdup_printf("{%s=\"%s\"}", kind, owner) : g_strdup("");
	g_autofree char *value = is_time ? g_strdup_printf("%.9f", (double)count / 1e9) :
					   g_strdup_printf("%lld", count);

	add(metrics, name, fr_counter_is_level(counter) || fr_counter_is_balance(counter), help,
	    labels, value);
}

static void add_state(struct metrics *metrics, const struct fr_status *status,
		      const struct fr_status *recent)
{
	g_autofree char *labels =
		g_strdup_printf("{state=\"%s\",engine=\"%s\",model=\"%016llx\"}",
				fr_status_verdict(status).state, status->engine, status->checksum);
	g_autofree char *lately = g_strdup_printf("{state=\"%s\"}", fr_status_verdict(recent).state);

	add_gauge(metrics, "info", "The verdict since the load, and the latest model's checksum.",
		  labels, 1);
	add_gauge(metrics, "recent_info", "The verdict on the last five to ten minutes.", lately, 1);
	add_gauge(metrics, "enabled", "Whether the module is switched on.", "", status->enabled);
}

static void add_model(struct metrics *metrics, const struct fr_in_use *model)
{
	g_autofree char *labels = g_strdup_printf("{model=\"%s\"}", model->label);
	g_autofree char *more = g_strdup_printf("{model=\"%s\",checksum=\"%016llx\"}", model->label,
						model->checksum);

	add_gauge(metrics, "model_info", "A model that is loaded.", more, 1);
	add_gauge(metrics, "model_files", "The files that a model knows.", labels, model->files);
	add_gauge(metrics, "model_bytes", "The size of a model.", labels, model->size);
}

char *fr_status_prometheus(const struct fr_status *status, const struct fr_status *recent)
{
	g_autoptr(GPtrArray) texts = g_ptr_array_new();
	g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	struct metrics metrics = { texts, by_name };
	GString *all = g_string_new(nullptr);

	add_state(&metrics, status, recent);
	fr_array_each(model, status->models, const struct fr_in_use)
		add_model(&metrics, model);
	fr_array_each(counter, status->counters, const struct fr_counter)
		add_counter(&metrics, counter->kind, counter->owner, counter->what, counter->value);
	for (u32 i = 0; i < texts->len; i++) {
		g_autofree char *text = g_string_free(texts->pdata[i], false);

		g_string_append(all, text);
	}
	return g_string_free(all, false);
}
