/* SPDX-License-Identifier: GPL-2.0 */
/* Goes through the files of a folder, or of a folder's folders, however many they are. */
#ifndef FR_ROLL_H
#define FR_ROLL_H

#include "fetch/listing.h"

#define FR_ROLL_NAME 512

/**
 * struct fr_part_list - one directory, a part at a time
 * @listing: the part at hand, less the entries that have been seen to
 * @length: of its name
 * @begun: a part has been read
 */
struct fr_part_list {
	struct fr_listing listing;
	u32 length;
	bool begun;
};

/**
 * struct fr_roll - a place among the files; it holds only names, so jobs can take turns at it
 * @folders: below the top, if the files lie in those
 * @files: of the folder at hand
 * @path: of the entry at hand
 */
struct fr_roll {
	struct fr_part_list folders;
	struct fr_part_list files;
	char path[FR_ROLL_NAME];
};

/* Of the files in @top, or if @deep in its folders.  @roll is zeroed, or has been used before. */
void fr_roll_begin(struct fr_roll *roll, struct fr_name top, bool deep);
void fr_roll_free(struct fr_roll *roll);

/* The next file of the part at hand, good until the next call; or no name. */
struct fr_name fr_roll_next(struct fr_roll *roll);

/* Once there is none, reads one more part.  Returns false at the end. */
bool fr_roll_read(struct fr_roll *roll, struct fr_job *job);

#endif
