// SPDX-License-Identifier: GPL-2.0
#include "model.h"

const u8 fr_element_size[FR_SECTIONS] = {
	[FR_SECTION_OUTPUTS] = sizeof(struct fr_output),
	[FR_SECTION_FILES] = sizeof(struct fr_file),
	[FR_SECTION_ORDER] = sizeof(u32),
	[FR_SECTION_LINKS] = sizeof(struct fr_link),
	[FR_SECTION_EXTENTS] = sizeof(struct fr_extent),
	[FR_SECTION_LOOKUPS] = sizeof(u32),
	[FR_SECTION_DIRS] = sizeof(u32),
	[FR_SECTION_HISTORY] = sizeof(struct fr_extent),
	[FR_SECTION_NAMES] = sizeof(char),
};

u64 fr_model_offset(const struct fr_model_header *header, enum fr_section section)
{
	u64 offset = sizeof(*header) + sizeof(struct fr_network);

	for (u32 i = 0; i < (u32)section; i++)
		offset += (u64)header->count[i] * fr_element_size[i];
	return offset;
}

u64 fr_model_checksum(const void *bytes, size_t size)
{
	const size_t start = offsetof(struct fr_model_header, count);

	return xxh64((const char *)bytes + start, size - start, 0);
}

const char *fr_model_check_header(const struct fr_model_header *header)
{
	const u64 nr_files = header->count[FR_SECTION_OUTPUTS];

	if (memcmp(header->magic, FR_MODEL_MAGIC, sizeof(header->magic)) != 0)
		return "not a model";
	if (header->version != FR_MODEL_VERSION)
		return "the model's format is newer than this foreread";
	if (header->size > FR_MODEL_MAX_SIZE || nr_files > FR_MODEL_MAX_FILES)
		return "the model is too large";
	if (header->size != fr_model_offset(header, FR_SECTIONS) ||
	    header->count[FR_SECTION_FILES] != nr_files + 1 ||
	    header->count[FR_SECTION_ORDER] != nr_files)
		return "the model's sections do not add up";
	if (header->flags & ~FR_MODEL_COMPONENTS_ONLY || header->table_share > 256 ||
	    !header->window || header->window > FR_MAX_SUCCESSORS)
		return "a setting of the model is out of range";
	return NULL;
}

static s64 magnitude(s64 value)
{
	return value < 0 ? -value : value;
}

/* Inference sums in 32 bits, so each sum must fit at the largest inputs. */
static bool layer_fits(const struct fr_layer *layer)
{
	for (u32 row = 0; row < FR_HIDDEN; row++) {
		s64 most = magnitude(layer->bias[row]);

		for (u32 column = 0; column < FR_COLUMNS; column++)
			most += magnitude(layer->weight[column / 2][row][column % 2]) *
				(column < FR_INPUT ? FR_INPUT_MAX : FR_STATE_MAX);
		if (most > S32_MAX)
			return false;
	}
	return true;
}

static bool output_fits(const struct fr_output *output)
{
	s64 most = 0;

	for (u32 i = 0; i < FR_HIDDEN; i++)
		most += magnitude(output->weight[i]);
	return most * FR_STATE_MAX <= S32_MAX;
}

/* The length of the name at @offset, or 0 if there is no good one. */
static u32 name_length(const struct fr_model *model, u32 offset)
{
	u32 size = model->header->count[FR_SECTION_NAMES], room, length;

	if (offset >= size || model->names[offset] != '/')
		return 0;
	room = min(size - offset, (u32)FR_NAME_MAX);
	length = strnlen(model->names + offset, room);
	return length < room ? length : 0;
}

static bool span_fits(u32 first, u32 end, u32 most, u32 count)
{
	return first <= end && end <= count && end - first <= most;
}

static bool links_fit(const struct fr_model *model, u32 first, u32 end)
{
	u32 successors = 0;

	for (u32 i = first; i < end; i++) {
		const struct fr_link *link = &model->links[i];

		if (!link->distance || (u64)link->first + link->count > model->nr_files)
			return false;
		successors += link->count;
	}
	return successors <= FR_MAX_SUCCESSORS;
}

static const char *check_file(const struct fr_model *model, u32 id)
{
	const struct fr_file *file = &model->files[id], *next = file + 1;
	const u32 *count = model->header->count;

	if (!file->name_length || name_length(model, file->name) != file->name_length)
		return "a file's name is bad";
	if (!span_fits(file->links, next->links, FR_MAX_SUCCESSORS, count[FR_SECTION_LINKS]) ||
	    !links_fit(model, file->links, next->links))
		return "a file's successors are out of range";
	if (!span_fits(file->extents, next->extents, FR_MAX_EXTENTS, count[FR_SECTION_EXTENTS]))
		return "a file's extents are out of range";
	if (!span_fits(file->lookups, next->lookups, FR_MAX_LOOKUPS, count[FR_SECTION_LOOKUPS]))
		return "a file's lookups are out of range";
	for (u32 i = file->lookups; i < next->lookups; i++)
		if (!name_length(model, model->lookups[i] & ~FR_LOOKUP_DIR))
			return "a lookup's name is bad";
	return output_fits(&model->outputs[id]) ? NULL : "a file's weights could overflow";
}

static bool order_is_sorted(const struct fr_model *model)
{
	for (u32 i = 0; i < model->nr_files; i++) {
		if (model->order[i] >= model->nr_files)
			return false;
		if (i && fr_path_compare_tails(fr_model_name(model, model->order[i - 1]),
					       fr_model_name(model, model->order[i])) >= 0)
			return false;
		cond_resched();
	}
	return true;
}

static bool history_fits(const struct fr_model *model)
{
	for (u32 i = 0; i < model->header->count[FR_SECTION_HISTORY]; i++)
		if ((u64)model->history[i].first + model->history[i].count > model->nr_files)
			return false;
	return true;
}

static const char *check_contents(const struct fr_model *model)
{
	for (u32 gate = 0; gate < FR_GATES; gate++)
		if (!layer_fits(&model->network->gate[gate]))
			return "the network's weights could overflow";

	for (u32 id = 0; id < model->nr_files; id++) {
		const char *fault = check_file(model, id);

		if (fault)
			return fault;
		cond_resched();
	}
	if (!order_is_sorted(model))
		return "the index of names is out of order";
	return history_fits(model) ? NULL : "the history is out of range";
}

static const void *section(const struct fr_model_header *header, enum fr_section which)
{
	return (const char *)header + fr_model_offset(header, which);
}

const char *fr_model_open(struct fr_model *model, const void *bytes, size_t size)
{
	const struct fr_model_header *header = bytes;
	const char *fault;

	if (size < sizeof(*header))
		return "the model is cut short";
	fault = fr_model_check_header(header);
	if (fault)
		return fault;
	if (size != header->size)
		return size < header->size ? "the model is cut short" : "data follows the model";
	if (header->checksum != fr_model_checksum(bytes, size))
		return "the model is damaged: its checksum is wrong";

	*model = (struct fr_model){
		.header = header,
		.network = (const void *)(header + 1),
		.outputs = section(header, FR_SECTION_OUTPUTS),
		.files = section(header, FR_SECTION_FILES),
		.order = section(header, FR_SECTION_ORDER),
		.links = section(header, FR_SECTION_LINKS),
		.extents = section(header, FR_SECTION_EXTENTS),
		.lookups = section(header, FR_SECTION_LOOKUPS),
		.dirs = section(header, FR_SECTION_DIRS),
		.history = section(header, FR_SECTION_HISTORY),
		.names = section(header, FR_SECTION_NAMES),
		.nr_files = header->count[FR_SECTION_OUTPUTS],
	};
	return check_contents(model);
}

u32 fr_model_search(const struct fr_model *model, struct fr_name path)
{
	u32 low = 0, high = model->nr_files;

	while (low < high) {
		u32 middle = (low + high) / 2;

		if (fr_path_compare_tails(fr_model_name(model, model->order[middle]), path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

u32 fr_model_match(const struct fr_model *model, u32 place, struct fr_name path)
{
	if (place < model->nr_files &&
	    fr_name_equal(fr_model_name(model, model->order[place]), path))
		return model->order[place];
	return FR_NO_FILE;
}

int fr_compare_u32(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

bool fr_model_has_dir(const struct fr_model *model, struct fr_name dir)
{
	u32 hash = fr_dir_hash(dir);

	return bsearch(&hash, model->dirs, model->header->count[FR_SECTION_DIRS], sizeof(hash),
		       fr_compare_u32);
}
