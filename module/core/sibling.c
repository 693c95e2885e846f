// SPDX-License-Identifier: GPL-2.0
#include "sibling.h"

#define HALF	(1 << (FR_LOGIT_BITS - 1))
/* A sibling costs little, and one that is passed over has no predecessor to try again. */
#define BONUS	(3 * HALF)

u64 fr_scan_key(struct fr_name path)
{
	return fr_name_hash(fr_path_extension(fr_path_base(path)),
			    fr_name_hash(fr_path_dir(path), 0));
}

/* "/usr/include" of "/usr/include/linux": where in the system a directory lies. */
static struct fr_name top_of(struct fr_name dir)
{
	u32 length = 0;

	for (u32 slashes = 0; length < dir.length; length++)
		if (dir.text[length] == '/' && ++slashes == 3)
			break;
	return (struct fr_name){ dir.text, length };
}

/*
 * Files of the trigger's kind are likely in a new, small directory, and grow
 * likelier as a larger share of it is touched.  Other kinds are not.
 */
static s32 prior(const struct fr_scan *scan, bool same_kind, s32 level, s32 sparseness)
{
	s32 halves = 2 + level - max(sparseness - 6, 0) * 2;

	return HALF * (halves - (scan->known ? 6 : 0) - (same_kind ? 0 : 6));
}

static bool share_stem(struct fr_name entry, struct fr_name path)
{
	return fr_name_equal(fr_path_stem(entry), fr_path_stem(fr_path_base(path)));
}

s32 fr_sibling_features(const struct fr_scan *scan, struct fr_name entry,
			u16 weights[FR_SIBLING_FEATURES])
{
	const struct fr_name dir = fr_path_dir(scan->trigger), base = fr_path_base(scan->trigger);
	const struct fr_name kind = fr_path_extension(entry), trigger_kind = fr_path_extension(base);
	const s32 level = ilog2(scan->touches | 1), sparseness = ilog2(scan->entries | 1) - level;
	const bool same_kind = fr_name_equal(kind, trigger_kind);
	const u64 setting = same_kind * 2 + scan->known, kind_hash = fr_name_hash(kind, 0);
	const u64 features[FR_SIBLING_FEATURES] = {
		fr_mix(fr_mix(1, setting), min(level, 5)),
		fr_mix(fr_mix(2, setting), max(sparseness, 0)),
		fr_mix(fr_mix(3, setting), kind_hash),
		fr_name_hash(trigger_kind, kind_hash),
		fr_name_hash(entry, 4),
		fr_mix(5, share_stem(entry, scan->trigger)),
		fr_name_hash(fr_path_base(dir), kind_hash + 6),
		fr_name_hash(top_of(dir), kind_hash + 7),
	};

	for (u32 i = 0; i < FR_SIBLING_FEATURES; i++)
		weights[i] = (features[i] >> 32) % FR_SIBLING_WEIGHTS;
	return prior(scan, same_kind, level, sparseness);
}

s32 fr_sibling_logit(const struct fr_model *model, const struct fr_scan *scan,
		     struct fr_name entry)
{
	u16 weights[FR_SIBLING_FEATURES];
	s32 logit = fr_sibling_features(scan, entry, weights);

	for (u32 i = 0; i < FR_SIBLING_FEATURES; i++)
		logit += model->network->sibling[weights[i]];
	return logit + BONUS;
}

bool fr_sibling_is_due(const struct fr_model *model, const struct fr_scan *scan,
		       struct fr_name entry, s32 threshold)
{
	struct fr_scan last = *scan;

	if (fr_sibling_logit(model, scan, entry) < threshold)
		return false;
	/* The last scan had another trigger, whose stem did not speak for this one. */
	if (!scan->before || share_stem(entry, scan->trigger))
		return true;
	last.touches = scan->before;
	return fr_sibling_logit(model, &last, entry) < threshold;
}
