// SPDX-License-Identifier: GPL-2.0
#include "status/status.h"

#include "kernel/module.h"

static GArray *parse_devices(const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
	GArray *devices = fr_array_new(struct fr_device);

	for (char **line = lines; *line; line++) {
		g_auto(GStrv) words = g_strsplit(*line, " ", 0);
		struct fr_device device = {};
		u64 *const numbers[] = { &device.cgroup, &device.latency, &device.request,
					 &device.block };

		if (g_strv_length(words) <= G_N_ELEMENTS(numbers))
			continue;
		g_strlcpy(device.name, *words, sizeof(device.name));
		for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
			*numbers[i] = g_ascii_strtoull(words[i + 1], nullptr, 10);
		g_array_append_val(devices, device);
	}
	return devices;
}

static const char *matched(const GMatchInfo *match, int group)
{
	g_autofree char *text = g_match_info_fetch(match, group);

	return *text ? g_intern_string(text) : nullptr;
}

/* Whatever has the counters of a source is one. */
static GArray *parse_counters(const char *text)
{
	enum { NAME = 1, MODEL, SOURCE, WHAT, VALUE };
	g_autoptr(GRegex) line =
		g_regex_new("^((?:(\\S+) |source_(\\w+?)_(?=files_|bytes_|time_saved))?(\\w+)) (-?\\d+)$",
			    G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
	GArray *counters = fr_array_new(struct fr_counter);
	g_autoptr(GMatchInfo) match = nullptr;

	for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, nullptr)) {
		const char *model = matched(match, MODEL), *source = matched(match, SOURCE);
		g_autofree char *value = g_match_info_fetch(match, VALUE);
		const char *kind = source ? FR_OF_SOURCE : nullptr;

		fr_array_push(counters, struct fr_counter, matched(match, NAME),
			      model ? FR_OF_MODEL : kind, model ?: source, matched(match, WHAT),
			      g_ascii_strtoll(value, nullptr, 10));
	}
	return counters;
}

void fr_status_parse(struct fr_status *status, const char *text, const char *lanes)
{
	status->devices = parse_devices(lanes);
	status->counters = parse_counters(text);
}

static u64 read_number(const char *path, unsigned int base)
{
	g_autofree char *text = fr_module_read(path, nullptr);

	return text ? g_ascii_strtoull(text, nullptr, base) : 0;
}

static bool read_with(struct fr_status *status, const char *models, GError **error)
{
	g_autofree char *stats = fr_module_read(FR_DEBUGFS "/stats", error);
	g_autofree char *engine = fr_module_read(FR_SYSFS "/engine", nullptr);
	g_autofree char *lanes = fr_module_read(FR_DEBUGFS "/lanes", nullptr);
	g_autofree char *only = fr_module_read(FR_SYSFS "/only", nullptr);
	g_autofree char *text = g_strjoin("\n", stats ?: "", models, nullptr);

	if (!stats)
		return false;
	*status = (struct fr_status){
		.enabled = read_number(FR_SYSFS "/enabled", 10),
		.armed = fr_module_check_kprobes(nullptr),
		.checksum = read_number(FR_SYSFS "/model_checksum", 16),
		.model_files = read_number(FR_SYSFS "/model_files", 10),
		.model_size = read_number(FR_SYSFS "/model_size", 10),
		.models = fr_loaded_list(),
	};
	g_strlcpy(status->engine, engine ?: "", sizeof(status->engine));
	g_strlcpy(status->only, only ?: "", sizeof(status->only));
	fr_status_parse(status, text, lanes ?: "");
	return true;
}

bool fr_status_read(struct fr_status *status, GError **error)
{
	g_autofree char *models = fr_module_read(FR_DEBUGFS "/models", nullptr);

	return read_with(status, models, error);
}

bool fr_status_read_recent(struct fr_status *status, GError **error)
{
	g_autofree char *text = fr_module_read(FR_DEBUGFS "/earlier", nullptr);
	struct fr_status earlier = {};

	if (!read_with(status, nullptr, error))
		return false;
	fr_status_parse(&earlier, text ?: "", "");
	fr_status_subtract(status, &earlier);
	status->seconds = fr_status_get(&earlier, "age_seconds");
	fr_status_clear(&earlier);
	return true;
}

void fr_status_clear(struct fr_status *status)
{
	g_clear_pointer(&status->models, g_array_unref);
	g_clear_pointer(&status->counters, g_array_unref);
	g_clear_pointer(&status->devices, g_array_unref);
}

s64 fr_status_get(const struct fr_status *status, const char *name)
{
	fr_array_each(counter, status->counters, const struct fr_counter)
		if (!strcmp(counter->name, name))
			return counter->value;
	return 0;
}

s64 fr_status_get_of(const struct fr_status *status, const char *kind, const char *owner,
		     const char *what)
{
	s64 sum = 0;

	fr_array_each(counter, status->counters, const struct fr_counter)
		if (!g_strcmp0(counter->kind, kind) && (!owner || g_str_equal(counter->owner, owner)) &&
		    g_str_equal(counter->what, what))
			sum += counter->value;
	return sum;
}

/* The module's own total leaves streams out, but an older module has nothing else. */
s64 fr_status_sum(const struct fr_status *status, const char *what)
{
	return MAX(fr_status_get(status, what), fr_status_get_of(status, FR_OF_SOURCE, nullptr, what));
}

bool fr_counter_is_level(const char *name)
{
	static const char *const endings[] = {
		"queued", "_pending", "_held", "_peak", "_limit", "_active",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		if (g_str_has_suffix(name, endings[i]))
			return true;
	return false;
}

bool fr_counter_is_balance(const char *name)
{
	return g_str_has_suffix(name, "time_saved_ns");
}

void fr_status_subtract(struct fr_status *status, const struct fr_status *before)
{
	fr_array_each(counter, status->counters, struct fr_counter) {
		const s64 earlier = fr_status_get(before, counter->name);

		/* A total that fell belongs to a module that was loaded again. */
		if (!fr_counter_is_level(counter->name) &&
		    (earlier <= counter->value || fr_counter_is_balance(counter->name)))
			counter->value -= earlier;
	}
}
