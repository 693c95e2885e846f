// SPDX-License-Identifier: GPL-2.0
#include "trace/run.h"

#include "trace/records.h"

static constexpr u32 NOT_A_TOUCH = U32_MAX - 1;

struct digest {
	struct fr_run *run;
	struct fr_names *names;
	GHashTable *processes;	/* pid -> process */
	GHashTable *files;	/* file -> position, or NOT_A_TOUCH */
	GHashTable *written;	/* names */
	GHashTable *looked_up;	/* as in lookups */
	GHashTable *listed;	/* names */
	GArray *entries;
	u32 ranges;
};

static int compare_spans(const void *a, const void *b)
{
	return FR_COMPARE(((const struct fr_span *)a)->first, ((const struct fr_span *)b)->first);
}

void fr_spans_join(GArray *spans, u32 gap, u32 cell)
{
	struct fr_span *last = nullptr;
	u32 kept = 0;

	g_array_sort(spans, compare_spans);
	fr_array_each(span, spans, const struct fr_span) {
		const u32 first = last ? MAX(span->first, last->end) : span->first;

		if (last && (span->end <= first ||
			     (first - last->end <= gap && first / cell == last->first / cell))) {
			last->end = MAX(last->end, span->end);
			last->order = MIN(last->order, span->order);
		} else {
			last = &g_array_index(spans, struct fr_span, kept++);
			*last = (struct fr_span){ first, span->end, span->order };
		}
	}
	g_array_set_size(spans, kept);
}

static u32 new_process(struct digest *digest, u32 pid, u32 parent)
{
	fr_map_set(digest->processes, pid, digest->run->parents->len);
	g_array_append_val(digest->run->parents, parent);
	return digest->run->parents->len - 1;
}

static u32 process_of(struct digest *digest, u32 pid)
{
	u32 process = fr_map_get(digest->processes, pid);

	return process != U32_MAX ? process : new_process(digest, pid, U32_MAX);
}

static void add_lookup(struct digest *digest, u32 lookup)
{
	if (fr_map_set(digest->looked_up, lookup, 0))
		g_array_append_val(digest->run->lookups, lookup);
}

static void add_read(struct digest *digest, const struct fr_record *record, u32 name)
{
	struct fr_run *run = digest->run;
	u32 position = fr_map_get(run->positions, name);
	bool live = run->summary.flags & FR_TRACE_RANGES;

	if (run->opens)
		g_array_append_val(run->opens, name);
	if (position != U32_MAX) {
		fr_map_set(digest->files, record->file, position);
		return;
	}
	if (fr_map_has(digest->written, name))
		return;
	/* An empty file has no pages to miss, and another name's are cached by now. */
	if (live && (!record->size || fr_map_has(digest->files, record->file))) {
		if (fr_map_get(digest->files, record->file) != NOT_A_TOUCH)
			add_lookup(digest, name);
		return;
	}
	fr_map_set(run->positions, name, run->touches->len);
	fr_map_set(digest->files, record->file, run->touches->len);
	fr_array_push(run->touches, struct fr_first, .name = name, .size = record->size,
		      .process = process_of(digest, record->pid), .lookups_end = run->lookups->len);
}

static void add_range(struct digest *digest, const struct fr_record *record)
{
	const u32 position = fr_map_get(digest->files, record->file), first = record->range.first;
	struct fr_first *touch;

	if (position >= NOT_A_TOUCH || !record->range.count || first >= S32_MAX)
		return;
	touch = &g_array_index(digest->run->touches, struct fr_first, position);
	if (!touch->spans)
		touch->spans = fr_array_new(struct fr_span);
	fr_array_push(touch->spans, struct fr_span, first,
		      MIN((u64)first + record->range.count, S32_MAX), digest->ranges++);
	/* Programs read the same parts again and again. */
	if (touch->spans->len > touch->tidy_at) {
		fr_spans_join(touch->spans, 0, FR_SPAN_CELL);
		touch->tidy_at = touch->spans->len * 2 + 64;
	}
}

static bool is_virtual(const char *name)
{
	return g_str_has_prefix(name, "/proc/") || g_str_has_prefix(name, "/sys/") ||
	       g_str_has_prefix(name, "/dev/");
}

static void add_named(struct digest *digest, const struct fr_record *record, u32 name)
{
	switch (record->type) {
	case FR_RECORD_READ:
		add_read(digest, record, name);
		break;
	case FR_RECORD_WRITE:
		fr_map_set(digest->written, name, 0);
		if (!fr_map_has(digest->files, record->file))
			fr_map_set(digest->files, record->file, NOT_A_TOUCH);
		break;
	case FR_RECORD_ENTRY:
		if (fr_map_set(digest->listed, name, 0))
			fr_array_push(digest->entries, struct fr_entry, name,
				      fr_blocks_in(record->size));
		break;
	default:
		add_lookup(digest, name | (record->type == FR_RECORD_DIR ? FR_LOOKUP_DIR : 0));
	}
}

static bool add_record(const struct fr_record *record, void *data, GError **error)
{
	struct digest *digest = data;

	if (record->type == FR_RECORD_FORK)
		new_process(digest, record->pid, process_of(digest, (u32)record->parent));
	else if (record->type == FR_RECORD_RANGE)
		add_range(digest, record);
	else if (fr_record_has_name(record) && !is_virtual(record->name))
		add_named(digest, record, fr_names_add(digest->names, fr_name_of(record->name)));

	return fr_names_count(digest->names) <= FR_MAX_NAMES ||
	       fr_fail(error, "more than %u distinct names; use fewer or shorter traces",
		       FR_MAX_NAMES);
}

static gpointer dir_key(struct fr_names *names, struct fr_name path)
{
	return GUINT_TO_POINTER(fr_names_add(names, fr_path_dir(path)));
}

const GArray *fr_run_siblings(const struct fr_run *run, struct fr_names *names,
			      struct fr_name path)
{
	return g_hash_table_lookup(run->listings, dir_key(names, path));
}

static void finish(const struct digest *digest)
{
	struct fr_run *run = digest->run;

	fr_array_each(touch, run->touches, const struct fr_first)
		if (touch->spans)
			fr_spans_join(touch->spans, 0, FR_SPAN_CELL);

	fr_array_each(entry, digest->entries, const struct fr_entry) {
		gpointer dir = dir_key(digest->names, fr_names_get(digest->names, entry->name));

		if (fr_map_has(digest->written, entry->name))
			continue;
		if (!g_hash_table_contains(run->listings, dir))
			g_hash_table_insert(run->listings, dir, fr_array_new(struct fr_entry));
		g_array_append_val(g_hash_table_lookup(run->listings, dir), *entry);
	}
}

static struct digest begin(struct fr_names *names, bool keep_opens)
{
	struct fr_run *run = g_new0(struct fr_run, 1);

	run->touches = fr_array_new(struct fr_first);
	run->positions = fr_map_new();
	run->lookups = fr_array_new(u32);
	run->parents = fr_array_new(u32);
	run->listings = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
	run->opens = keep_opens ? fr_array_new(u32) : nullptr;
	return (struct digest){ run, names, fr_map_new(), fr_map_new(), fr_map_new(), fr_map_new(),
				fr_map_new(), fr_array_new(struct fr_entry) };
}

static struct fr_run *end(struct digest *digest, bool ok)
{
	if (ok)
		finish(digest);
	else
		g_clear_pointer(&digest->run, fr_run_free);
	g_hash_table_unref(digest->processes);
	g_hash_table_unref(digest->files);
	g_hash_table_unref(digest->written);
	g_hash_table_unref(digest->looked_up);
	g_hash_table_unref(digest->listed);
	g_array_unref(digest->entries);
	return digest->run;
}

struct fr_run *fr_run_read(const char *path, struct fr_names *names, bool keep_opens,
			   GError **error)
{
	struct digest digest = begin(names, keep_opens);

	return end(&digest, fr_trace_read(path, add_record, &digest, &digest.run->summary, error));
}

struct fr_run *fr_run_of(const GByteArray *records, struct fr_names *names)
{
	struct digest digest = begin(names, false);

	digest.run->summary.flags = FR_TRACE_RANGES;
	fr_records_each(record, records->data, records->len)
		if (!add_record(record, &digest, nullptr))
			break;
	return end(&digest, true);
}

u64 fr_run_bytes(const struct fr_run *run, const struct fr_first *touch)
{
	u64 blocks = 0;

	if (!(run->summary.flags & FR_TRACE_RANGES))
		return touch->size;
	if (touch->spans)
		fr_array_each(span, touch->spans, const struct fr_span)
			blocks += span->end - span->first;
	return blocks << FR_BLOCK_SHIFT;
}

void fr_run_warn(const struct fr_run *run, const char *path)
{
	if (!run->summary.whole)
		fr_warn("%s is cut short; using its %llu whole records", path, run->summary.records);
	if (run->summary.lost)
		fr_warn("%s lost %llu records while it was recorded", path, run->summary.lost);
}

void fr_run_free(struct fr_run *run)
{
	fr_array_each(touch, run->touches, struct fr_first)
		g_clear_pointer(&touch->spans, g_array_unref);
	g_array_unref(run->touches);
	g_hash_table_unref(run->positions);
	g_array_unref(run->lookups);
	g_array_unref(run->parents);
	g_hash_table_unref(run->listings);
	g_clear_pointer(&run->opens, g_array_unref);
	g_free(run);
}
