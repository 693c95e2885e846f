// SPDX-License-Identifier: GPL-2.0
#include "base/bounds.h"
#include "fetch/holes.h"
#include "fetch/open.h"

/* A file that takes less room than this explains has holes. */
#define COMPRESSION 4

/* Other guesses name what a program reads, holes or not. */
static bool is_blind(const struct fr_guess *guess)
{
	return guess->file && guess->nr_extents == 1;
}

u32 fr_holes_room(const struct fr_guess *guess)
{
	return is_blind(guess) ? FR_MAX_PIECES : min(guess->nr_extents, FR_GUESS_EXTENTS);
}

static void find_data(struct fr_file_job *job, struct file *file)
{
	const loff_t end = ((loff_t)job->extents->first + job->extents->count) << FR_BLOCK_SHIFT;
	loff_t at = (loff_t)job->extents->first << FR_BLOCK_SHIFT;

	for (job->guess.nr_extents = 0; at < end && job->guess.nr_extents < FR_MAX_PIECES;) {
		const loff_t data = vfs_llseek(file, at, SEEK_DATA);
		const loff_t hole = data < at || data >= end ? 0 : vfs_llseek(file, data, SEEK_HOLE);

		if (hole <= data || !hole)
			break;
		at = round_up(min(hole, end), 1 << FR_BLOCK_SHIFT);
		job->extents[job->guess.nr_extents++] = (struct fr_extent){
			data >> FR_BLOCK_SHIFT, (at >> FR_BLOCK_SHIFT) - (data >> FR_BLOCK_SHIFT) };
	}
}

int fr_holes_skip(struct fr_file_job *job, const struct path *path)
{
	const struct inode *inode = d_real_inode(path->dentry);
	const loff_t stored = (loff_t)inode->i_blocks << SECTOR_SHIFT;
	struct fr_opened opened;
	int error;

	if (!is_blind(&job->guess) || stored >= job->size - job->size / 8)
		return 0;
	/* Only an open file can be asked, and an overlay would truly open the one in its layer. */
	if (inode != d_inode(path->dentry))
		return stored >= job->size / COMPRESSION ? 0 : -EXDEV;
	error = fr_open(&job->job, path, &opened);
	if (error)
		return error;
	find_data(job, opened.file);
	fr_close(&opened);
	return 0;
}
