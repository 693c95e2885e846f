// SPDX-License-Identifier: GPL-2.0
#include "sibling.h"

#define HALF		(1 << (FR_LOGIT_BITS - 1))

/* How many features depend on an entry's extension alone, and on more of its name. */
enum { OF_NAME = 2, OF_KIND = FR_SIBLING_FEATURES - OF_NAME };

/* The notes beside a scan's count. */
enum { SCANNED_TOUCHES = 1, SCANNED_WHEN };

static u16 weight_of(u64 feature)
{
	return (feature >> 32) % FR_SIBLING_WEIGHTS;
}

u64 fr_scan_key(struct fr_name path)
{
	return fr_name_hash(fr_path_extension(fr_path_base(path)),
			    fr_name_hash(fr_path_dir(path), 0));
}

bool fr_scan_consider(struct fr_notes *notes, const struct fr_touch *touch, struct fr_scan *scan)
{
	const u64 key = fr_scan_key(touch->path);
	const u32 *last, *when;

	*scan = (struct fr_scan){ touch->path, fr_notes_count(notes, key) };
	last = fr_notes_find(notes, key + SCANNED_TOUCHES);
	when = fr_notes_find(notes, key + SCANNED_WHEN);
	scan->before = last && when && touch->now - *when <= FR_RECENT_MS ? *last : 0;
	return !last || (touch->missed && fr_scan_is_due(scan->touches, *last));
}

void fr_scan_made(struct fr_notes *notes, const struct fr_touch *touch, const struct fr_scan *scan)
{
	const u64 key = fr_scan_key(touch->path);

	fr_notes_set(notes, key + SCANNED_TOUCHES, scan->touches);
	fr_notes_set(notes, key + SCANNED_WHEN, touch->now);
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

/* The features that all entries of one @kind share.  Returns the prior. */
static s32 kind_features(const struct fr_scan *scan, struct fr_name kind, u16 weights[OF_KIND])
{
	const struct fr_name dir = fr_path_dir(scan->trigger);
	const struct fr_name trigger_kind = fr_path_extension(fr_path_base(scan->trigger));
	const s32 level = ilog2(scan->touches | 1), sparseness = ilog2(scan->entries | 1) - level;
	const bool same_kind = fr_name_equal(kind, trigger_kind);
	const u64 setting = same_kind * 2 + scan->known, kind_hash = fr_name_hash(kind, 0);

	weights[0] = weight_of(fr_mix(fr_mix(1, setting), min(level, 5)));
	weights[1] = weight_of(fr_mix(fr_mix(2, setting), max(sparseness, 0)));
	weights[2] = weight_of(fr_mix(fr_mix(3, setting), kind_hash));
	weights[3] = weight_of(fr_name_hash(trigger_kind, kind_hash));
	weights[4] = weight_of(fr_name_hash(fr_path_base(dir), kind_hash + 6));
	weights[5] = weight_of(fr_name_hash(top_of(dir), kind_hash + 7));
	return prior(scan, same_kind, level, sparseness);
}

static void name_features(struct fr_name entry, bool same_stem, u16 weights[OF_NAME])
{
	weights[0] = weight_of(fr_name_hash(entry, 4));
	weights[1] = weight_of(fr_mix(5, same_stem));
}

static struct fr_name trigger_stem(const struct fr_scan *scan)
{
	return fr_path_stem(fr_path_base(scan->trigger));
}

s32 fr_sibling_features(const struct fr_scan *scan, struct fr_name entry,
			u16 weights[FR_SIBLING_FEATURES])
{
	name_features(entry, fr_name_equal(fr_path_stem(entry), trigger_stem(scan)),
		      weights + OF_KIND);
	return kind_features(scan, fr_path_extension(entry), weights);
}

static s32 weigh(const struct fr_scorer *scorer, const u16 *weights, u32 count)
{
	s32 sum = 0;

	for (u32 i = 0; i < count && scorer->model; i++)
		sum += scorer->model->network->sibling[weights[i]];
	return sum;
}

static s32 kind_logit(const struct fr_scorer *scorer, struct fr_name kind, u32 touches)
{
	struct fr_scan scan = scorer->scan;
	u16 weights[OF_KIND];
	s32 logit, sparseness;

	scan.touches = touches;
	logit = kind_features(&scan, kind, weights);
	/*
	 * A few touches say little of a large directory, such as one with a file for each language.
	 * Only training tells a package from /usr/bin, so without it much more must be touched.
	 */
	sparseness = ilog2(scan.entries | 1) - ilog2(touches | 1);
	logit -= scorer->model ? 2 * HALF * max(sparseness - 4, 0) : 3 * HALF * max(sparseness - 2, 0);
	return logit + weigh(scorer, weights, OF_KIND) + FR_SIBLING_BONUS;
}

static const struct fr_kind *score_kind(struct fr_scorer *scorer, struct fr_name name)
{
	const u64 hash = fr_name_hash(name, 0);
	struct fr_kind *kind = &scorer->kinds[hash % FR_SCORER_KINDS];

	if (kind->hash != hash)
		*kind = (struct fr_kind){ hash, kind_logit(scorer, name, scorer->scan.touches),
					  kind_logit(scorer, name, scorer->scan.before) };
	return kind;
}

void fr_scorer_init(struct fr_scorer *scorer, const struct fr_model *model,
		    const struct fr_scan *scan)
{
	*scorer = (struct fr_scorer){ .model = model, .scan = *scan, .stem = trigger_stem(scan) };
	scorer->scan.known = model && fr_model_has_dir(model, fr_path_dir(scan->trigger));
}

bool fr_scorer_picks(struct fr_scorer *scorer, struct fr_name entry, s32 threshold)
{
	const bool same_stem = fr_name_equal(fr_path_stem(entry), scorer->stem);
	const struct fr_kind *kind = score_kind(scorer, fr_path_extension(entry));
	u16 weights[OF_NAME];
	s32 own;

	name_features(entry, same_stem, weights);
	own = weigh(scorer, weights, OF_NAME);
	scorer->logit = kind->logit + own - FR_SIBLING_BONUS;
	threshold -= own;
	/* The last scan had another trigger, whose stem did not speak for this one. */
	return kind->logit >= threshold &&
	       (!scorer->scan.before || same_stem || kind->before < threshold);
}

bool fr_scorer_offer(struct fr_scorer *scorer, struct fr_name path, s32 threshold,
		     fr_guess_fn *fn, void *data)
{
	static const struct fr_extent head = { 0, FR_SIBLING_BLOCKS };

	if (!fr_scorer_picks(scorer, fr_path_base(path), threshold) ||
	    fr_name_equal(path, scorer->scan.trigger))
		return true;
	return fn(&(struct fr_guess){ FR_GUESS_FILE, path, &head, 1, head.count,
				      scorer->scan.entries, scorer->logit, true }, data);
}
