// SPDX-License-Identifier: GPL-2.0
#include "path.h"

/* Part of the model format: they keep a name apart from an equal extension. */
enum { SEED_COMPONENT, SEED_DIR, SEED_EXTENSION, SEED_PATH };

/* The offset just past the last @byte, or 0. */
static u32 after_last(struct fr_name name, char byte)
{
	u32 end = name.length;

	while (end && name.text[end - 1] != byte)
		end--;
	return end;
}

struct fr_name fr_path_dir(struct fr_name path)
{
	u32 base = after_last(path, '/');

	return (struct fr_name){ path.text, base ? base - 1 : 0 };
}

struct fr_name fr_path_base(struct fr_name path)
{
	u32 base = after_last(path, '/');

	return (struct fr_name){ path.text + base, path.length - base };
}

struct fr_name fr_path_stem(struct fr_name base)
{
	u32 extension = after_last(base, '.');

	return (struct fr_name){ base.text, extension ? extension - 1 : base.length };
}

struct fr_name fr_path_extension(struct fr_name base)
{
	u32 stem = fr_path_stem(base).length;

	return (struct fr_name){ base.text + stem, base.length - stem };
}

bool fr_name_equal(struct fr_name a, struct fr_name b)
{
	return a.length == b.length && !memcmp(a.text, b.text, a.length);
}

bool fr_name_is_dots(struct fr_name name)
{
	return name.length <= 2 && !memcmp(name.text, "..", name.length);
}

bool fr_path_is_below(struct fr_name path, struct fr_name dir)
{
	return path.length > dir.length && path.text[dir.length] == '/' &&
	       !memcmp(path.text, dir.text, dir.length);
}

static u32 equal_tail(struct fr_name a, struct fr_name b)
{
	u32 most = min(a.length, b.length), n = 0;

	while (n + 8 <= most && !memcmp(a.text + a.length - n - 8, b.text + b.length - n - 8, 8))
		n += 8;
	while (n < most && a.text[a.length - n - 1] == b.text[b.length - n - 1])
		n++;
	return n;
}

int fr_path_compare_tails(struct fr_name a, struct fr_name b)
{
	u32 n = equal_tail(a, b);

	if (n == a.length || n == b.length)
		return (int)a.length - (int)b.length;
	return (u8)a.text[a.length - n - 1] - (u8)b.text[b.length - n - 1];
}

u32 fr_path_shared_tail(struct fr_name a, struct fr_name b)
{
	u32 n = equal_tail(a, b);

	while (n && a.text[a.length - n] != '/')
		n--;
	return n;
}

u32 fr_path_shared_dir(struct fr_name a, struct fr_name b)
{
	u32 most = min(a.length, b.length), n = 0;

	while (n < most && a.text[n] == b.text[n])
		n++;
	return fr_path_dir((struct fr_name){ a.text, n }).length;
}

static u16 bucket(struct fr_name name, u64 seed)
{
	return fr_name_hash(name, seed) % FR_BUCKETS;
}

u32 fr_path_features(struct fr_name path, bool components_only, u16 buckets[FR_MAX_FEATURES])
{
	struct fr_name rest;
	u32 n = 0;

	for (rest = path; rest.length && n < FR_MAX_COMPONENTS; rest = fr_path_dir(rest))
		buckets[n++] = bucket(fr_path_base(rest), SEED_COMPONENT);
	if (components_only)
		return n;

	buckets[n++] = bucket(fr_path_dir(path), SEED_DIR);
	buckets[n++] = bucket(fr_path_extension(fr_path_base(path)), SEED_EXTENSION);
	buckets[n++] = bucket(path, SEED_PATH);
	return n;
}
