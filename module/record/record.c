// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>
#include <linux/siphash.h>

#include "base/names.h"
#include "fs/policy.h"
#include "record/record.h"
#include "record/trace.h"

static siphash_key_t id_key __read_mostly;

/* The same for every name of an inode, and no clue to its address. */
static u64 id_of(const struct inode *inode)
{
	return siphash_2u64((unsigned long)inode, inode->i_ino, &id_key);
}

static void record_lookup(struct fr_name name)
{
	struct fr_record record = { .type = FR_RECORD_LOOKUP };

	if (name.length)
		fr_trace_emit(&record, name);
}

/* Of a file that is open for writing too, only the ranges that are read will be fetched. */
static bool has_old_data(const struct file *file)
{
	if (!(file->f_mode & FMODE_READ) || file->f_mode & FMODE_CREATED)
		return false;
	return !(file->f_mode & FMODE_WRITE) || i_size_read(file_inode(file));
}

static void record_file(const struct fr_open *open, struct file *file)
{
	const struct inode *inode = d_real_inode(file->f_path.dentry);
	const struct fr_name asked = fr_name_as_asked(open->dfd, open->name);
	const struct fr_name name = fr_name_of_path(&file->f_path);
	struct fr_record record = { .file = id_of(inode), .size = i_size_read(inode) };

	if (!name.length)
		return;
	if (S_ISDIR(inode->i_mode))
		record.type = FR_RECORD_DIR;
	else if (!has_old_data(file))
		record.type = FR_RECORD_WRITE;
	else
		record.type = FR_RECORD_READ;

	if (record.type != FR_RECORD_WRITE && !fr_name_equal(asked, name))
		record_lookup(asked);
	fr_trace_emit(&record, name);
	if (record.type == FR_RECORD_READ)
		fr_trace_list_siblings(name, fr_name_hash(fr_path_dir(name),
							  (unsigned long)file->f_path.mnt));
}

void fr_record_open(const struct fr_open *open, struct file *file)
{
	if (file == ERR_PTR(-ENOENT))
		record_lookup(fr_name_as_asked(open->dfd, open->name));
	else if (!IS_ERR(file) && fr_fs_allows(file_inode(file)->i_sb, FR_FS_RECORDED) &&
		 (S_ISREG(file_inode(file)->i_mode) || S_ISDIR(file_inode(file)->i_mode)))
		record_file(open, file);
}

void fr_record_lookup(int dfd, const struct filename *name)
{
	if (current->flags & PF_KTHREAD || !current->fs || !fr_trace_wants_current())
		return;
	/* For the buffers; unlike a probe, ftrace leaves preemption on. */
	preempt_disable();
	record_lookup(fr_name_as_asked(dfd, name));
	preempt_enable();
}

void fr_record_range(const struct file *file, u64 start, u64 length)
{
	struct fr_record record = { .type = FR_RECORD_RANGE };
	u64 first = start >> FR_BLOCK_SHIFT, end;

	if (!fr_trace_wants_current() || file->f_mode & FMODE_CREATED)
		return;
	end = min_t(u64, start + length, i_size_read(file_inode(file)));
	if (end <= start || end >> FR_BLOCK_SHIFT >= U32_MAX)
		return;
	record.file = id_of(file_inode(file));
	record.range.first = first;
	record.range.count = ((end - 1) >> FR_BLOCK_SHIFT) - first + 1;
	fr_trace_emit(&record, fr_name_of(""));
}

int fr_record_init(void)
{
	get_random_bytes(&id_key, sizeof(id_key));
	return 0;
}
