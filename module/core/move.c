// SPDX-License-Identifier: GPL-2.0
/*
 * An unknown name that ends like a recorded one suggests a move.  Many
 * projects have a src/main.c, so a move is believed only once a second file
 * suggests the same one, and not in a directory where most files suggest none.
 */
#include "move.h"
#include "sibling.h"

/* A tail that more files than this share, such as "/Makefile", suggests nothing. */
#define MAX_NAMESAKES 4

static struct fr_name anchor_prefix(const struct fr_move *move, const struct fr_model *model,
				    u32 length)
{
	return (struct fr_name){ fr_model_name(model, move->anchor).text, length };
}

/* @path with its first @cut bytes replaced, or as it is if that is too long. */
static struct fr_name graft(struct fr_name path, u32 cut, struct fr_name prefix,
			    char buffer[FR_NAME_MAX])
{
	u32 rest = path.length - cut;

	if (prefix.length + rest >= FR_NAME_MAX)
		return path;
	memcpy(buffer, prefix.text, prefix.length);
	memcpy(buffer + prefix.length, path.text + cut, rest);
	return (struct fr_name){ buffer, prefix.length + rest };
}

bool fr_move_covers(const struct fr_move *move, const struct fr_model *model,
		    struct fr_name recorded)
{
	return move->hash && fr_path_is_below(recorded, anchor_prefix(move, model, move->scope));
}

struct fr_name fr_move_apply(const struct fr_move *move, const struct fr_model *model,
			     struct fr_name recorded, char buffer[FR_NAME_MAX])
{
	if (!fr_move_covers(move, model, recorded))
		return recorded;
	return graft(recorded, move->from, (struct fr_name){ move->prefix, move->to }, buffer);
}

/* @path was found where it was recorded, so its part of the tree has not moved. */
static void narrow(struct fr_move *move, const struct fr_model *model, struct fr_name path)
{
	struct fr_name anchor = fr_model_name(model, move->anchor);
	u32 scope = fr_path_shared_dir(anchor, path) + 1;

	while (scope < anchor.length && anchor.text[scope] != '/')
		scope++;
	move->scope = scope;
	if (scope >= anchor.length)
		move->hash = 0;
}

static u32 follow(struct fr_move *move, const struct fr_model *model, struct fr_name path,
		  char buffer[FR_NAME_MAX])
{
	u32 file, shared;

	if (!move->hash || !fr_path_is_below(path, (struct fr_name){ move->prefix, move->to }))
		return FR_NO_FILE;
	file = fr_model_find(model, graft(path, move->to, anchor_prefix(move, model, move->from),
					  buffer));
	if (file != FR_NO_FILE) {
		shared = fr_path_shared_dir(fr_model_name(model, move->anchor),
					    fr_model_name(model, file));
		move->scope = clamp(shared, move->from, move->scope);
	}
	return file;
}

static bool is_believed(struct fr_notes *notes, u64 move, struct fr_name path)
{
	const u32 votes = fr_notes_count(notes, move);
	const u32 *unknown = fr_notes_find(notes, fr_scan_key(path));

	/* Earlier voters count among a directory's unknown files, and @path does not yet. */
	return votes >= 2 && (!unknown || 2 * votes > *unknown + 1);
}

static bool vote(struct fr_move *move, const struct fr_model *model, struct fr_notes *notes,
		 struct fr_name path, u32 file, u32 tail)
{
	struct fr_name from = fr_model_name(model, file), to = path;
	u64 hash;

	from.length -= tail;
	to.length -= tail;
	hash = fr_name_hash(to, fr_name_hash(from, 0)) | 1;
	if (to.length > FR_MOVE_MAX_PREFIX || !is_believed(notes, hash, path))
		return false;

	*move = (struct fr_move){ .hash = hash, .anchor = file, .from = from.length,
				  .scope = from.length, .to = to.length };
	memcpy(move->prefix, to.text, to.length);
	return true;
}

/* A @place before the first wraps around, and so shares nothing either. */
static u32 tail_at(const struct fr_model *model, u32 place, struct fr_name path)
{
	if (place >= model->nr_files)
		return 0;
	return fr_path_shared_tail(fr_model_name(model, model->order[place]), path);
}

static u32 discover(struct fr_move *move, const struct fr_model *model, struct fr_notes *notes,
		    struct fr_name path, u32 first)
{
	u32 end = first;
	u32 tail = max(tail_at(model, first - 1, path), tail_at(model, first, path));

	if (!tail)
		return FR_NO_FILE;
	while (end - first <= MAX_NAMESAKES && tail_at(model, first - 1, path) == tail)
		first--;
	while (end - first <= MAX_NAMESAKES && tail_at(model, end, path) == tail)
		end++;
	if (end - first > MAX_NAMESAKES)
		return FR_NO_FILE;

	for (u32 place = first; place < end; place++)
		if (vote(move, model, notes, path, model->order[place], tail))
			return model->order[place];
	return FR_NO_FILE;
}

u32 fr_move_identify(struct fr_move *move, const struct fr_model *model, struct fr_notes *notes,
		     struct fr_name path, char buffer[FR_NAME_MAX])
{
	const u32 place = fr_model_search(model, path);
	u32 file = fr_model_match(model, place, path);

	if (file != FR_NO_FILE) {
		if (fr_move_covers(move, model, path))
			narrow(move, model, path);
		return file;
	}
	file = follow(move, model, path, buffer);
	return file != FR_NO_FILE ? file : discover(move, model, notes, path, place);
}
