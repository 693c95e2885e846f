/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The model format; see Documentation/formats.md.  A model is a header, a
 * network, and then one array for each &enum fr_section, with no gaps.
 */
#ifndef FR_UAPI_MODEL_H
#define FR_UAPI_MODEL_H

#include "trace.h"

#define FR_MODEL_MAGIC		"FORERDML"
#define FR_MODEL_VERSION	1

#define FR_MODEL_MAX_SIZE	(256U << 20)
#define FR_MODEL_MAX_FILES	500000
/* The most that one first touch can name: successors, and lookups for each. */
#define FR_MAX_SUCCESSORS	512
#define FR_MAX_LOOKUPS		1024
#define FR_MAX_EXTENTS		4096

#define FR_INPUT		32
#define FR_HIDDEN		64
#define FR_BUCKETS		8192
#define FR_SIBLING_WEIGHTS	4096

/* Fractional bits of weights, of inputs and state, and of logits. */
#define FR_WEIGHT_BITS		11
#define FR_STATE_BITS		12
#define FR_LOGIT_BITS		8
#define FR_LINK_BITS		4
/* Inputs saturate at 4, and the state cannot leave [-1, 1]. */
#define FR_INPUT_MAX		(4 << FR_STATE_BITS)
#define FR_STATE_MAX		(1 << FR_STATE_BITS)

/* A path's vector sums its components alone, as in the paper. */
#define FR_MODEL_COMPONENTS_ONLY 0x1

enum fr_section {
	FR_SECTION_OUTPUTS,	/* struct fr_output, one for each file */
	FR_SECTION_FILES,	/* struct fr_file, with one more to end the last */
	FR_SECTION_ORDER,	/* __u32 files, sorted by their names read backwards */
	FR_SECTION_LINKS,	/* struct fr_link */
	FR_SECTION_EXTENTS,	/* struct fr_extent */
	FR_SECTION_LOOKUPS,	/* __u32 offsets of names, maybe with FR_LOOKUP_DIR */
	FR_SECTION_DIRS,	/* __u32 hashes of the files' directories, sorted */
	FR_SECTION_HISTORY,	/* struct fr_extent, of files: the training runs */
	FR_SECTION_NAMES,	/* NUL-terminated absolute names */
	FR_SECTIONS
};

/* Read the directory too, rather than only look it up. */
#define FR_LOOKUP_DIR		0x80000000U

/**
 * struct fr_model_header - the start of a model
 * @magic: %FR_MODEL_MAGIC
 * @version: %FR_MODEL_VERSION
 * @size: of the whole model
 * @checksum: XXH64, seed 0, of everything after this field
 * @count: the number of elements in each section
 * @flags: %FR_MODEL_COMPONENTS_ONLY or 0
 * @table_share: the table's part in a score, of 256; the GRU has the rest
 * @threshold: the logit from which a near successor is fetched
 * @window: how many first touches ahead counts as near
 * @reserved: 0
 */
struct fr_model_header {
	char magic[8];
	__u32 version;
	__u32 size;
	__u64 checksum;
	__u32 count[FR_SECTIONS];
	__u32 flags;
	__u16 table_share;
	__s16 threshold;
	__u16 window;
	__u8 reserved[58];
};

enum fr_gate { FR_GATE_UPDATE, FR_GATE_RESET, FR_GATE_CANDIDATE, FR_GATES };

/* A gate reads the input, then the state. */
#define FR_COLUMNS		(FR_INPUT + FR_HIDDEN)

/* Columns come in pairs, which is how a 16-bit multiply-add takes them. */
struct fr_layer {
	__s16 weight[FR_COLUMNS / 2][FR_HIDDEN][2];
	__s32 bias[FR_HIDDEN];		/* with weight and state bits */
};

struct fr_network {
	struct fr_layer gate[FR_GATES];
	__s16 embedding[FR_BUCKETS][FR_INPUT];	/* with state bits */
	__s16 sibling[FR_SIBLING_WEIGHTS];	/* with logit bits */
};

struct fr_output {
	__s16 weight[FR_HIDDEN];
};

/* A file's links, extents and lookups end where the next file's begin. */
struct fr_file {
	__u32 name;
	__u32 links;
	__u32 extents;
	__u32 lookups;
	__u32 blocks;		/* how many a run is expected to use */
	__u16 name_length;
	__s16 bias;		/* with logit bits */
};

/* Files @first and up follow @distance, @distance + 1, ... first touches later. */
struct fr_link {
	__u32 first;
	__u16 distance;
	__u8 count;
	__s8 logit;		/* with link bits */
};

struct fr_extent {
	__u32 first;
	__u32 count;
};

#endif
