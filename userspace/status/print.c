// SPDX-License-Identifier: GPL-2.0
#include <json.h>
#include <stdio.h>

#include "kernel/module.h"
#include "status/status.h"

#define COUNT(name)	fr_status_get(status, #name)
#define LABEL		"%-11s"
static constexpr int COLUMNS = 80;

static char *format_value(const struct fr_counter *counter)
{
	if (strstr(counter->name, "bytes") || g_str_has_prefix(counter->name, "budget"))
		return g_strdup_printf("%.1f MB", (double)counter->value / 1e6);
	return g_strdup_printf("%lld", counter->value);
}

static void print_outcome(const struct fr_status *status, const char *label, const char *outcome)
{
	g_autofree char *files = g_strconcat("files_", outcome, nullptr);
	g_autofree char *name = g_strconcat("bytes_", outcome, nullptr);
	const struct fr_counter bytes = { name, .value = fr_status_get(status, name) };
	const s64 settled = COUNT(bytes_used) + COUNT(bytes_late) + COUNT(bytes_wasted);
	g_autofree char *size = format_value(&bytes);

	printf(LABEL "%8lld files %12s", label, fr_status_get(status, files), size);
	if (settled && *label == ' ')
		printf(" %4.0f%%", 100.0 * (double)bytes.value / (double)settled);
	printf("\n");
}

static void print_owner(const struct fr_status *status, const char *kind, const char *owner)
{
#define OF(what) ((double)fr_status_get_of(status, kind, owner, #what))
	printf("  %-9s%8.0f %8.1f %8.1f %8.1f %10.3f", owner, OF(files_fetched),
	       OF(bytes_fetched) / 1e6, (OF(bytes_used) + OF(bytes_late)) / 1e6,
	       OF(bytes_wasted) / 1e6, OF(time_saved_ns) / 1e9);
#undef OF
}

static void print_heading(const char *heading)
{
	printf(LABEL "%8s %8s %8s %8s %10s\n", heading, "files", "MB", "used", "wasted", "saved, s");
}

static void print_sources(const struct fr_status *status)
{
	print_heading("Sources");
	fr_array_each(counter, status->counters, const struct fr_counter) {
		if (g_strcmp0(counter->kind, FR_OF_SOURCE) || strcmp(counter->what, "files_fetched") != 0)
			continue;
		print_owner(status, FR_OF_SOURCE, counter->owner);
		printf("\n");
	}
}

static void print_models(const struct fr_status *status)
{
	if (status->models->len)
		print_heading("Models");
	fr_array_each(model, status->models, const struct fr_in_use) {
		print_owner(status, FR_OF_MODEL, model->label);
		printf("  %016llx\n", model->checksum);
	}
	if (*status->only)
		printf(LABEL "no model but '%s' guesses; 'echo > " FR_SYSFS "/only' ends that\n",
		       "Note", status->only);
}

static void print_devices(const struct fr_status *status)
{
	if (status->devices->len)
		printf(LABEL "%8s %12s %12s %8s\n", "Devices", "cgroup", "latency, ms", "requests/s",
		       "MB/s");
	fr_array_each(device, status->devices, const struct fr_device)
		printf("  %-9s%8llu %12.2f %12.0f %8.1f\n", device->name, device->cgroup,
		       (double)device->latency / 1e6, 1e9 / (double)device->request,
		       1e3 * (1 << FR_BLOCK_SHIFT) / (double)device->block);
}

/* Each counter goes under the first of these that it starts with. */
static const struct group {
	const char *prefix;
	const char *label;	/* NULL if it has a line of its own */
	bool strip;
} groups[] = {
	{ "files_fetched" }, { "files_used" }, { "files_late" }, { "files_wasted" },
	{ "bytes_fetched" }, { "bytes_used" }, { "bytes_late" }, { "bytes_wasted" },
	{ "inference_steps" }, { "inference_ns" }, { "time_saved_ns" },
	{ "stream", "Streams" },
	{ "refused_", "Refused", true },
	{ "budget_", "Budget", true },
	{ "", "Other" },
};

static const struct group *group_of(const char *name)
{
	const struct group *group = groups;

	while (!g_str_has_prefix(name, group->prefix))
		group++;
	return group;
}

static void print_group(const struct fr_status *status, const struct group *group)
{
	int column = 0;

	fr_array_each(counter, status->counters, const struct fr_counter) {
		g_autofree char *name = nullptr, *value = nullptr;

		if (!counter->value || counter->kind || group_of(counter->name) != group)
			continue;
		name = g_strdup(counter->name + (group->strip ? strlen(group->prefix) : 0));
		value = format_value(counter);
		if (!column)
			column = printf(LABEL, group->label);
		else if (column + strlen(name) + strlen(value) + 4 > COLUMNS)
			column = printf(",\n" LABEL, "") - 2;
		else
			column += printf(", ");
		column += printf("%s %s", g_strdelimit(name, "_", ' '), value);
	}
	if (column)
		printf("\n");
	else
		printf(LABEL "none\n", group->label);
}

static void print_verdict(const struct fr_status *status)
{
	printf("Time saved");
	if (status->seconds)
		printf(" in the last %lld minutes", status->seconds / 60);
	printf(": %.3f s\n%s\n\n", (double)COUNT(time_saved_ns) / 1e9, fr_status_verdict(status).text);
}

void fr_status_print(const struct fr_status *status, const struct fr_status *recent)
{
	print_verdict(status);
	if (recent && recent->seconds)
		print_verdict(recent);
	printf(LABEL, "Model");
	if (status->model_files)
		printf("%016llx, %llu files, %.1f MB%s\n", status->checksum, status->model_files,
		       (double)status->model_size / 1e6, status->models->len > 1 ? " (the latest)" : "");
	else
		printf("none\n");
	print_outcome(status, "Fetched", "fetched");
	print_outcome(status, "  used", "used");
	print_outcome(status, "  late", "late");
	print_outcome(status, "  wasted", "wasted");
	print_sources(status);
	print_models(status);
	print_devices(status);
	printf(LABEL "%lld steps of %.1f us, %s\n", "Inference", COUNT(inference_steps),
	       (double)COUNT(inference_ns) / 1e3 / (double)MAX(COUNT(inference_steps), 1),
	       status->engine);
	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
		if (groups[i].label)
			print_group(status, &groups[i]);
}

static json_object *model_json(const struct fr_in_use *model)
{
	g_autofree char *checksum = g_strdup_printf("%016llx", model->checksum);
	json_object *one = json_object_new_object();

	json_object_object_add(one, "checksum", json_object_new_string(checksum));
	json_object_object_add(one, "files", json_object_new_uint64(model->files));
	json_object_object_add(one, "bytes", json_object_new_uint64(model->size));
	return one;
}

/* Of the model with @label, or with NULL all others. */
static json_object *counters_json(const struct fr_status *status, const char *label)
{
	json_object *all = json_object_new_object();

	fr_array_each(counter, status->counters, const struct fr_counter)
		if (!g_strcmp0(g_strcmp0(counter->kind, FR_OF_MODEL) ? nullptr : counter->owner, label))
			json_object_object_add(all, label ? counter->what : counter->name,
					       json_object_new_int64(counter->value));
	return all;
}

static json_object *models_json(const struct fr_status *status)
{
	json_object *all = json_object_new_array();

	fr_array_each(model, status->models, const struct fr_in_use) {
		json_object *one = model_json(model);

		json_object_object_add(one, "name", json_object_new_string(model->label));
		json_object_object_add(one, "counters", counters_json(status, model->label));
		json_object_array_add(all, one);
	}
	return all;
}

static json_object *devices_json(const struct fr_status *status)
{
	json_object *all = json_object_new_array();

	fr_array_each(device, status->devices, const struct fr_device) {
		json_object *one = json_object_new_object();

		json_object_object_add(one, "device", json_object_new_string(device->name));
		json_object_object_add(one, "cgroup", json_object_new_uint64(device->cgroup));
		json_object_object_add(one, "latency_ns", json_object_new_uint64(device->latency));
		json_object_object_add(one, "request_ns", json_object_new_uint64(device->request));
		json_object_object_add(one, "block_ns", json_object_new_uint64(device->block));
		json_object_array_add(all, one);
	}
	return all;
}

static json_object *verdict_json(const struct fr_status *status)
{
	const struct fr_verdict verdict = fr_status_verdict(status);
	json_object *top = json_object_new_object();

	json_object_object_add(top, "state", json_object_new_string(verdict.state));
	json_object_object_add(top, "message", json_object_new_string(verdict.text));
	if (status->seconds)
		json_object_object_add(top, "seconds", json_object_new_int64(status->seconds));
	json_object_object_add(top, "counters", counters_json(status, nullptr));
	return top;
}

void fr_status_print_json(const struct fr_status *status, const struct fr_status *recent)
{
	const struct fr_in_use latest = { "", status->checksum, status->model_files,
					  status->model_size };
	json_object *top = verdict_json(status);

	json_object_object_add(top, "enabled", json_object_new_boolean(status->enabled));
	json_object_object_add(top, "engine", json_object_new_string(status->engine));
	json_object_object_add(top, "model", latest.files ? model_json(&latest) : nullptr);
	json_object_object_add(top, "models", models_json(status));
	json_object_object_add(top, "devices", devices_json(status));
	if (recent)
		json_object_object_add(top, "recent", verdict_json(recent));
	puts(json_object_to_json_string_ext(top, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(top);
}
