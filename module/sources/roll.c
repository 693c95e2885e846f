// SPDX-License-Identifier: GPL-2.0
#include "sources/roll.h"

static void begin(struct fr_part_list *list, u32 length, bool begun)
{
	fr_listing_free(&list->listing);
	*list = (struct fr_part_list){ FR_LISTING_INIT(list->listing), length, begun };
	list->listing.in_parts = true;
}

void fr_roll_begin(struct fr_roll *roll, struct fr_name top, bool deep)
{
	memmove(roll->path, top.text, top.length);
	begin(&roll->folders, top.length, !deep);
	begin(&roll->files, top.length, deep);
}

void fr_roll_free(struct fr_roll *roll)
{
	begin(&roll->folders, 0, true);
	begin(&roll->files, 0, true);
}

static struct fr_name take(struct fr_roll *roll, struct fr_part_list *list, bool is_dir)
{
	struct fr_name path = { roll->path, 0 };

	while (!path.length && !list_empty(&list->listing.entries)) {
		struct fr_dirent *entry = list_first_entry(&list->listing.entries, struct fr_dirent, link);

		list_del(&entry->link);
		if (entry->is_dir == is_dir)
			path = fr_dirent_path(entry, roll->path, list->length, sizeof(roll->path));
	}
	return path;
}

struct fr_name fr_roll_next(struct fr_roll *roll)
{
	return take(roll, &roll->files, false);
}

/* A directory that cannot be read ends there. */
static bool read_part(struct fr_roll *roll, struct fr_part_list *list, struct fr_job *job)
{
	const loff_t position = list->listing.position;

	if (list->begun && !position)
		return false;
	begin(list, list->length, true);
	list->listing.position = position;
	if (fr_listing_read(job, (struct fr_name){ roll->path, list->length }, &list->listing) ||
	    list->listing.position == position)
		list->listing.position = 0;
	return true;
}

bool fr_roll_read(struct fr_roll *roll, struct fr_job *job)
{
	struct fr_name folder;

	if (read_part(roll, &roll->files, job))
		return true;
	folder = take(roll, &roll->folders, true);
	if (!folder.length)
		return read_part(roll, &roll->folders, job);
	begin(&roll->files, folder.length, false);
	return read_part(roll, &roll->files, job);
}
