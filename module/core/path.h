/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of a name, and the hashes by which a model knows them. */
#ifndef FR_PATH_H
#define FR_PATH_H

#include "env.h"

/* Bytes that someone else owns.  They need not end in a NUL. */
struct fr_name {
	const char *text;
	u32 length;
};

#define FR_MAX_COMPONENTS	13
#define FR_MAX_FEATURES		(FR_MAX_COMPONENTS + 3)

static inline struct fr_name fr_name_of(const char *string)
{
	return (struct fr_name){ string, (u32)strlen(string) };
}

static inline u64 fr_name_hash(struct fr_name name, u64 seed)
{
	return xxh64(name.text, name.length, seed);
}

/* Spreads @a and @b over all bits; cheap enough to run for each candidate. */
static inline u64 fr_mix(u64 a, u64 b)
{
	u64 x = (a + b) * 0x9e3779b97f4a7c15ULL;

	return (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
}

/* Of "/a/b.tar.gz": "/a", "b.tar.gz", and of that ".gz" and "b.tar". */
struct fr_name fr_path_dir(struct fr_name path);
struct fr_name fr_path_base(struct fr_name path);
struct fr_name fr_path_extension(struct fr_name base);
struct fr_name fr_path_stem(struct fr_name base);

bool fr_name_equal(struct fr_name a, struct fr_name b);
/* Whether @name is empty, "." or "..". */
bool fr_name_is_dots(struct fr_name name);
bool fr_path_is_below(struct fr_name path, struct fr_name dir);

/* Orders names by their bytes read backwards. */
int fr_path_compare_tails(struct fr_name a, struct fr_name b);
/* The length of the whole components that both end with, slashes included. */
u32 fr_path_shared_tail(struct fr_name a, struct fr_name b);
/* The length of the deepest directory that holds both. */
u32 fr_path_shared_dir(struct fr_name a, struct fr_name b);

/* Fills @buckets with the embeddings that add up to @path's vector; returns how many. */
u32 fr_path_features(struct fr_name path, bool components_only, u16 buckets[FR_MAX_FEATURES]);

#endif
