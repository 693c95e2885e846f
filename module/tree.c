// SPDX-License-Identifier: GPL-2.0
/*
 * Only names are kept, so nothing is pinned between steps, and each directory
 * is reached by the same guarded walk as any other name.
 */
#include <linux/list_sort.h>

#include "listing.h"
#include "queue.h"
#include "tree.h"
#include "walk.h"

#define SCOUTS 8

static const struct fr_dirent *dirent_of(const struct list_head *link)
{
	return list_entry(link, struct fr_dirent, link);
}

static int compare(void *data, const struct list_head *left, const struct list_head *right)
{
	const struct fr_dirent *a = dirent_of(left), *b = dirent_of(right);
	const struct fr_tree *tree = data;

	if (tree->order == FR_ORDER_NAME)
		return strcmp(a->name, b->name);
	return tree->order == FR_ORDER_INODE ? a->ino > b->ino : a->is_dir > b->is_dir;
}

static int read_dir(struct fr_tree *tree, u32 length, struct list_head *entries)
{
	struct path dir;
	int error = fr_walk(tree->job, (struct fr_name){ tree->path, length }, &dir);

	if (error)
		return error;
	error = dir.mnt == tree->job->within ? fr_listing_read(tree->job, &dir, entries) : -EXDEV;
	path_put(&dir);
	if (!error && tree->order != FR_ORDER_LISTED)
		list_sort(tree, entries, compare);
	return error;
}

/* The whole name of @entry in the directory of that @length, or an empty one if it is too long. */
static struct fr_name name_entry(char path[FR_TRAIL_NAME], u32 length,
				 const struct fr_dirent *entry)
{
	const ssize_t base = strscpy(path + length + 1, entry->name, FR_TRAIL_NAME - length - 1);

	path[length] = '/';
	return (struct fr_name){ path, base < 0 ? 0 : length + 1 + base };
}

static void submit(const struct fr_job *parent, const struct fr_job_ops *ops, struct fr_name path)
{
	if (path.length)
		fr_queue_spawn(fr_job_new(ops, path, NULL, 0), parent);
}

/* Reads a directory, and has its first few subdirectories read. */
static int look_below(struct fr_job *job, const struct path *dir)
{
	const struct fr_dirent *entry;
	char path[FR_TRAIL_NAME];
	LIST_HEAD(entries);
	u32 left = SCOUTS / 2;
	int error = fr_listing_read(job, dir, &entries);

	memcpy(path, job->name.text, job->name.length);
	list_for_each_entry(entry, &entries, link)
		if (entry->is_dir && left) {
			left--;
			submit(job, &fr_listing_warm, name_entry(path, job->name.length, entry));
		}
	fr_listing_free(&entries);
	return error;
}

static const struct fr_job_ops scout_ops = { .visit = look_below };

/* Directories are read one after another, so each would otherwise cost a trip to storage. */
static void scout(struct fr_tree *tree, struct fr_level *level)
{
	while (level->scouts < SCOUTS && !list_is_last(level->scouted, &level->entries)) {
		level->scouted = level->scouted->next;
		if (!dirent_of(level->scouted)->is_dir)
			continue;
		level->scouts++;
		submit(tree->job, &scout_ops,
		       name_entry(tree->path, level->length, dirent_of(level->scouted)));
	}
}

static struct list_head *find(struct list_head *entries, struct fr_name name)
{
	struct list_head *link;

	list_for_each(link, entries)
		if (fr_name_equal(fr_name_of(dirent_of(link)->name), name))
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
	*level = (struct fr_level){ .entries = LIST_HEAD_INIT(level->entries), .length = length };
	if (!read_dir(tree, length, &level->entries))
		level->at = after.length ? find(&level->entries, after) : &level->entries;
	if (!level->at) {
		fr_listing_free(&level->entries);
		return false;
	}
	level->scouted = level->at;
	tree->depth++;
	return true;
}

static void leave(struct fr_tree *tree)
{
	fr_listing_free(&tree->levels[--tree->depth].entries);
}

/* Returns false to stop. */
static bool step(struct fr_tree *tree)
{
	struct fr_level *level = &tree->levels[tree->depth - 1];
	const struct fr_dirent *entry;
	enum fr_tree_step next;
	struct fr_name path;

	if (list_is_last(level->at, &level->entries)) {
		leave(tree);
		return true;
	}
	if (tree->scout)
		scout(tree, level);
	level->at = level->at->next;
	entry = dirent_of(level->at);
	level->scouts -= tree->scout && entry->is_dir;

	path = name_entry(tree->path, level->length, entry);
	next = path.length ? tree->visit(tree, path, entry->is_dir) : FR_TREE_NEXT;
	if (next == FR_TREE_ENTER)
		enter(tree, path.length, fr_name_of(""));
	return next != FR_TREE_STOP && tree->dirs < tree->most_dirs;
}

void fr_tree_walk(struct fr_tree *tree, struct fr_name start)
{
	struct fr_name place = { tree->path, start.length };
	bool going = true;

	memcpy(tree->path, start.text, start.length);
	tree->dirs = 0;
	while (going && place.length > tree->top) {
		going = enter(tree, fr_path_dir(place).length, fr_path_base(place));
		place = fr_path_dir(place);
		while (going && tree->depth)
			going = step(tree);
	}
	while (tree->depth)
		leave(tree);
}
