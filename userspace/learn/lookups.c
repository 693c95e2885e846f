// SPDX-License-Identifier: GPL-2.0
/*
 * A lookup reads no pages and so triggers nothing.  It rides with the file that
 * came next, or with a run's last file.
 */
#include "learn/table.h"

static u64 key_of(u32 run, u32 lookup)
{
	return fr_mix((u64)run << 32, lookup);
}

GHashTable *fr_index_lookups(const struct fr_corpus *corpus)
{
	GHashTable *set = fr_map_new();

	for (u32 run = 0; run < corpus->runs->len; run++)
		fr_array_each(lookup, fr_corpus_run(corpus, run)->lookups, const u32)
			fr_map_set(set, key_of(run, *lookup), 0);
	return set;
}

static bool is_usual(const struct fr_corpus *corpus, u32 file, u32 lookup, GHashTable *index)
{
	u32 count, with = 0;
	const struct fr_occurrence *seen = fr_corpus_recent(corpus, file, &count);

	for (u32 i = 0; i < count; i++)
		with += fr_map_has(index, key_of(seen[i].run, lookup));
	return with * 2 >= count;
}

/* "a/../b" for a file that the run knows as "b" involves no link, and needs no walk of its own. */
static bool is_mere_spelling(const struct fr_corpus *corpus, const struct fr_run *run,
			     struct fr_name name)
{
	g_autofree char *plain = g_canonicalize_filename(name.text, "/");
	gpointer number;

	return g_hash_table_lookup_extended(corpus->names->numbers, plain, nullptr, &number) &&
	       fr_map_has(run->positions, GPOINTER_TO_UINT(number));
}

void fr_add_lookups(struct fr_draft *draft, const struct fr_corpus *corpus, u32 file,
		    GHashTable *runs_with_lookup)
{
	g_autoptr(GHashTable) tried = fr_map_new();
	u32 count, added = 0;
	const struct fr_occurrence *seen = fr_corpus_recent(corpus, file, &count);

	for (; count--; seen++) {
		const struct fr_run *run = fr_corpus_run(corpus, seen->run);
		const struct fr_first *touch = fr_run_touch(run, seen->position);
		const u32 end = seen->position + 1 < run->touches->len ? touch->lookups_end :
									  run->lookups->len;

		for (u32 i = seen->position ? touch[-1].lookups_end : 0;
		     i < end && added < FR_MAX_LOOKUPS; i++) {
			const u32 lookup = g_array_index(run->lookups, u32, i);
			struct fr_name name = fr_names_get(corpus->names, lookup & ~FR_LOOKUP_DIR);

			if (!fr_map_set(tried, lookup, 0) || is_mere_spelling(corpus, run, name) ||
			    !is_usual(corpus, file, lookup, runs_with_lookup))
				continue;
			fr_array_push(draft->sections[FR_SECTION_LOOKUPS], u32,
				      fr_draft_name(draft, name) | (lookup & FR_LOOKUP_DIR));
			added++;
		}
	}
}
