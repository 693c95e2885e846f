// SPDX-License-Identifier: GPL-2.0
/*
 * Only names are kept, so nothing is pinned between steps, and each directory
 * is reached by the same guarded walk as any other name.
 */
#include "fetch/fetch.h"
#include "fetch/queue.h"
#include "sources/tree.h"

#define SCOUTS 8

static const struct fr_dirent *dirent_of(const struct list_head *link)
{
	return list_entry(link, struct fr_dirent, link);
}

static struct fr_name path_of(struct fr_tree *tree, const struct fr_level *level,
			      const struct list_head *link)
{
	return fr_dirent_path(dirent_of(link), tree->path, level->length, sizeof(tree->path));
}

static int read_dir(struct fr_tree *tree, u32 length, struct fr_listing *listing)
{
	int error = fr_listing_read(tree->job, (struct fr_name){ tree->path, length }, listing);

	if (!error)
		fr_listing_sort(listing, tree->order);
	return error;
}

/* Reads a directory, and has its first few subdirectories read. */
static int look_below(struct fr_job *job)
{
	struct fr_listing listing = FR_LISTING_INIT(listing);
	const struct fr_dirent *entry;
	char path[FR_TRAIL_NAME];
	u32 left = SCOUTS / 2;
	int error = fr_listing_read(job, job->name, &listing);

	memcpy(path, job->name.text, job->name.length);
	list_for_each_entry(entry, &listing.entries, link) {
		const struct fr_guess guess = { FR_GUESS_DIR,
			fr_dirent_path(entry, path, job->name.length, sizeof(path)) };

		if (entry->is_dir && guess.path.length && left)
			left -= fr_fetch_spawn(&guess, job);
	}
	fr_listing_free(&listing);
	return error;
}

static const struct fr_job_ops scout_ops = { .run = look_below, .only_names = true };

/* Directories are read one after another, so each would otherwise cost a trip to storage. */
static void scout(struct fr_tree *tree, struct fr_level *level)
{
	while (level->scouts < SCOUTS && !list_is_last(level->scouted, &level->listing.entries)) {
		struct fr_name path;

		level->scouted = level->scouted->next;
		if (!dirent_of(level->scouted)->is_dir)
			continue;
		level->scouts++;
		path = path_of(tree, level, level->scouted);
		if (path.length)
			fr_queue_spawn(fr_job_new(&scout_ops, sizeof(struct fr_job), path), tree->job);
	}
}

/* An empty @name stands for the place before the first entry. */
static struct list_head *find(struct list_head *entries, struct fr_name name)
{
	struct list_head *link;

	if (!name.length)
		return entries;
	list_for_each(link, entries)
		if (fr_name_equal(dirent_of(link)->name, name))
			return link;
	return NULL;
}

/* Goes into the directory of that @length, to the entry @after, or to its start if that is empty. */
static bool enter(struct fr_tree *tree, u32 length, struct fr_name after)
{
	struct fr_level *level = &tree->levels[tree->depth];

	if (tree->depth == FR_TREE_MAX_DEPTH)
		return false;
	tree->dirs++;
	*level = (struct fr_level){ .listing = FR_LISTING_INIT(level->listing), .length = length };
	if (!read_dir(tree, length, &level->listing))
		level->at = find(&level->listing.entries, after);
	if (!level->at) {
		fr_listing_free(&level->listing);
		return false;
	}
	level->scouted = level->at;
	tree->depth++;
	return true;
}

static void leave(struct fr_tree *tree)
{
	fr_listing_free(&tree->levels[--tree->depth].listing);
}

/* Returns false to stop. */
static bool step(struct fr_tree *tree)
{
	struct fr_level *level = &tree->levels[tree->depth - 1];
	const struct fr_dirent *entry;
	enum fr_tree_step next;
	struct fr_name path;

	if (list_is_last(level->at, &level->listing.entries)) {
		leave(tree);
		return true;
	}
	if (tree->scout)
		scout(tree, level);
	level->at = level->at->next;
	entry = dirent_of(level->at);
	level->scouts -= tree->scout && entry->is_dir;

	path = path_of(tree, level, level->at);
	next = path.length ? tree->visit(tree, path, entry->is_dir) : FR_TREE_NEXT;
	if (next == FR_TREE_ENTER)
		enter(tree, path.length, fr_name_of(""));
	return next != FR_TREE_STOP && tree->dirs < tree->most_dirs;
}

bool fr_tree_walk(struct fr_tree *tree, struct fr_name start)
{
	struct fr_name place = { tree->path, start.length };
	bool going = true;

	memcpy(tree->path, start.text, start.length);
	tree->dirs = 0;
	while (going && place.length > tree->top) {
		going = enter(tree, fr_path_dir(place).length, fr_path_base(place));
		if (!going && place.length == start.length)
			return false;
		place = fr_path_dir(place);
		while (going && tree->depth)
			going = step(tree);
	}
	while (tree->depth)
		leave(tree);
	return true;
}
