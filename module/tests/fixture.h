/* SPDX-License-Identifier: GPL-2.0 */
/* A small model for the suites: one chain of files, each sure of all that follow it. */
#ifndef FR_FIXTURE_H
#define FR_FIXTURE_H

#include <kunit/test.h>

#include "../core/model.h"

#define FR_CHAIN	200
#define FR_CHAIN_WINDOW	8
#define FR_CHAIN_DIR	"/src/tree"

/* The sections in the order of the format; a name is FR_CHAIN_DIR "/lib/NNN.c". */
struct fr_fixture {
	struct fr_model_header header;
	struct fr_network network;
	struct fr_output outputs[FR_CHAIN];
	struct fr_file files[FR_CHAIN + 1];
	u32 order[FR_CHAIN];
	struct fr_link links[FR_CHAIN];
	struct fr_extent extents[FR_CHAIN];
	u32 lookups[1];
	u32 dirs[1];
	char names[FR_CHAIN + 1][24];
};

/* The model's one lookup, of a directory, comes before this file. */
#define FR_CHAIN_LOOKUP_FILE 3

struct fr_fixture *fr_fixture_new(struct kunit *test);

/* Mends the checksum, and opens the model. */
const char *fr_fixture_open(struct fr_fixture *fixture, struct fr_model *model);

/* The same numbers on every machine. */
static inline u32 fr_fixture_random(u64 *seed)
{
	return fr_mix(++*seed, 0) >> 32;
}

#endif
