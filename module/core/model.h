/* SPDX-License-Identifier: GPL-2.0 */
/* A checked, read-only view of a model's bytes. */
#ifndef FR_MODEL_H
#define FR_MODEL_H

#include "path.h"

#define FR_NO_FILE U32_MAX

struct fr_model {
	const struct fr_model_header *header;
	const struct fr_network *network;
	const struct fr_output *outputs;
	const struct fr_file *files;
	const u32 *order;
	const struct fr_link *links;
	const struct fr_extent *extents;
	const u32 *lookups;
	const u32 *dirs;
	const struct fr_extent *history;
	const char *names;
	u32 nr_files;
};

extern const u8 fr_element_size[FR_SECTIONS];

/* Where @section starts.  For FR_SECTIONS, that is the model's size. */
u64 fr_model_offset(const struct fr_model_header *header, enum fr_section section);
u64 fr_model_checksum(const void *bytes, size_t size);

/*
 * Both return NULL, or what is wrong.  Once fr_model_open() has passed, no
 * use of the model can overflow or read out of bounds.  @bytes is 8-aligned.
 */
const char *fr_model_check_header(const struct fr_model_header *header);
const char *fr_model_open(struct fr_model *model, const void *bytes, size_t size);

static inline struct fr_name fr_model_name(const struct fr_model *model, u32 file)
{
	return (struct fr_name){ model->names + model->files[file].name,
				 model->files[file].name_length };
}

/* The place in @model->order where @path is, or would be. */
u32 fr_model_search(const struct fr_model *model, struct fr_name path);
/* The file at that @place if it is @path, or FR_NO_FILE. */
u32 fr_model_match(const struct fr_model *model, u32 place, struct fr_name path);

static inline u32 fr_model_find(const struct fr_model *model, struct fr_name path)
{
	return fr_model_match(model, fr_model_search(model, path), path);
}

static inline u32 fr_dir_hash(struct fr_name dir)
{
	return (u32)fr_name_hash(dir, 0);
}

int fr_compare_u32(const void *a, const void *b);
bool fr_model_has_dir(const struct fr_model *model, struct fr_name dir);

#endif
