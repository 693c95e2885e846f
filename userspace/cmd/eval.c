// SPDX-License-Identifier: GPL-2.0
#include <json.h>

#include "cmd/cmd.h"
#include "model/file.h"
#include "replay/replay.h"
#include "service/worth.h"

static struct method {
	const char *name;
	fr_method_fn *fn;
	struct fr_tally tally;
} methods[] = {
	{ "model", fr_method_model },
	{ "table alone", fr_method_table },
	{ "GRU alone", fr_method_gru },
	{ "PPM", fr_method_ppm },
	{ "list replay", fr_method_list },
	{ "static list", fr_method_static },
	{ "LRU", fr_method_lru },
};

/* Of the first method. */
static struct fr_worth worth;

#define for_each_band(band) \
	for (const struct fr_band *band = methods->tally.bands; band < methods->tally.bands + FR_BANDS; band++)

#define for_each_method(method) \
	for (struct method *method = methods; method < methods + G_N_ELEMENTS(methods); method++)

static void print_share(int width, u64 part, u64 whole)
{
	if (whole)
		printf("%*.1f", width, 100.0 * (double)part / (double)whole);
	else
		printf("%*s", width, "-");
}

static double stall_left(void)
{
	return 1 - worth.saved / worth.wait;
}

static void print_calibration(void)
{
	printf("\n%-12s%8s%8s%8s\n", "calibration", "files", "stated", "used");
	for_each_band(band) {
		if (!band->files)
			continue;
		printf("%20llu%8.1f", band->files, 100 * band->chances / (double)band->files);
		print_share(8, band->files_used, band->files);
		printf("\n");
	}
	printf("\nexpected stall with the model: %.1f%% of a cold run's\n", 100 * stall_left());
}

static void print_table(void)
{
	printf("%llu first touches, %llu opens; figures in %%\n\n", methods->tally.touches,
	       methods->tally.opens);
	printf("%-12s%32s%18s\n%-12s", "", "coverage at lead", "precision", "");
	for (u32 i = 0; i < FR_LEADS; i++)
		printf("%8u", fr_lead(i));
	printf("%10s%8s\n", "files", "bytes");
	for_each_method(method) {
		printf("%-12s", method->name);
		for (u32 i = 0; i < FR_LEADS; i++)
			print_share(8, method->tally.covered[i], method->tally.touches);
		print_share(10, method->tally.files_used, method->tally.files);
		print_share(8, method->tally.blocks_used, method->tally.blocks);
		printf("\n");
	}

	printf("\n%-12s  hit rate of all opens, in a cache of N files\n%-12s", "", "");
	for (u32 i = 0; i < FR_CACHE_SIZES; i++)
		printf("%6u", fr_cache_size(i));
	printf("\n");
	for_each_method(method) {
		printf("%-12s", method->name);
		for (u32 i = 0; i < FR_CACHE_SIZES; i++)
			print_share(6, method->tally.hits[i], method->tally.opens);
		printf("\n");
	}
	print_calibration();
}

static json_object *share(u64 part, u64 whole)
{
	return whole ? json_object_new_double((double)part / (double)whole) : nullptr;
}

static json_object *shares(const u64 *parts, u32 count, u32 (*key)(u32), u64 whole)
{
	json_object *object = json_object_new_object();

	for (u32 i = 0; i < count; i++) {
		g_autofree char *name = g_strdup_printf("%u", key(i));

		json_object_object_add(object, name, share(parts[i], whole));
	}
	return object;
}

static json_object *calibration(void)
{
	json_object *bands = json_object_new_array();

	for_each_band(band) {
		if (!band->files)
			continue;

		json_object *one = json_object_new_object();

		json_object_array_add(bands, one);
		json_object_object_add(one, "files", json_object_new_uint64(band->files));
		json_object_object_add(one, "stated",
				       json_object_new_double(band->chances / (double)band->files));
		json_object_object_add(one, "used", share(band->files_used, band->files));
	}
	return bands;
}

static void print_json(void)
{
	json_object *top = json_object_new_object(), *all = json_object_new_object();

	json_object_object_add(top, "first_touches", json_object_new_uint64(methods->tally.touches));
	json_object_object_add(top, "opens", json_object_new_uint64(methods->tally.opens));
	json_object_object_add(top, "expected_stall", json_object_new_double(stall_left()));
	json_object_object_add(top, "calibration", calibration());
	json_object_object_add(top, "methods", all);
	for_each_method(method) {
		const struct fr_tally *t = &method->tally;
		json_object *one = json_object_new_object();

		json_object_object_add(all, method->name, one);
		json_object_object_add(one, "coverage",
				       shares(t->covered, FR_LEADS, fr_lead, t->touches));
		json_object_object_add(one, "files_fetched", json_object_new_uint64(t->files));
		json_object_object_add(one, "files_used", json_object_new_uint64(t->files_used));
		json_object_object_add(one, "precision_files", share(t->files_used, t->files));
		json_object_object_add(one, "precision_bytes", share(t->blocks_used, t->blocks));
		json_object_object_add(one, "hit_rate",
				       shares(t->hits, FR_CACHE_SIZES, fr_cache_size, t->opens));
	}
	puts(json_object_to_json_string_ext(top, JSON_C_TO_STRING_PRETTY));
	json_object_put(top);
}

static void add_worth(struct fr_replay *replay, const struct fr_run *run)
{
	g_autoptr(GHashTable) sizes = fr_map_new();
	const struct fr_worth part = fr_worth_replayed(replay, run, sizes);

	worth.wait += part.wait;
	worth.saved += part.saved;
}

static void evaluate(const struct fr_model *model, char **traces)
{
	struct fr_names *names = fr_names_new();
	struct fr_replay *replay = fr_replay_new(model, names);

	for (; *traces; traces++) {
		GError *error = nullptr;
		struct fr_run *run = fr_run_read(*traces, names, true, &error);

		if (!run)
			fr_die("%s", error->message);
		fr_run_warn(run, *traces);
		for_each_method(method)
			fr_replay_run(replay, run, method->fn, &method->tally);
		add_worth(replay, run);
		fr_run_free(run);
	}
	fr_replay_free(replay);
	fr_names_free(names);
}

int fr_cmd_eval(int argc, char **argv)
{
	static gboolean json;
	static const GOptionEntry options[] = {
		{ "json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON, with fractions of 1" },
		{}
	};
	static const struct fr_syntax syntax = {
		"MODEL TRACE...",
		"Replay traces through the module's predictor, each from a cold cache, beside\n"
		"other methods.  Coverage at lead N is the share of first touches that were\n"
		"fetched at least N first touches earlier; precision is the share of fetches used.",
		options, 2, UINT_MAX,
	};
	char **files = fr_parse(&syntax, argc, argv);
	struct fr_model model;
	GError *error = nullptr;

	if (!fr_model_read(*files, &model, &error))
		fr_die("%s", error->message);
	evaluate(&model, files + 1);
	if (!methods->tally.touches)
		fr_die("no file is read in these traces; record a command that reads some");
	if (json)
		print_json();
	else
		print_table();
	fr_model_clear(&model);
	return 0;
}
