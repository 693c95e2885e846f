// SPDX-License-Identifier: GPL-2.0
/*
 * sysfs hands over a page at a time, and tells of neither open nor close.  So
 * an upload starts at offset 0, must go on from the same file without a gap,
 * and ends when it has the size that its header gave.
 */
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/bounds.h"
#include "base/compat.h"
#include "control/upload.h"
#include "sources/store.h"

static DEFINE_MUTEX(lock);
static struct {
	const void *writer;
	loff_t offset;
	char line[FR_LABEL_LINE];
	const char *label;	/* once the line is whole */
	struct fr_model_header header;
	char *bytes;		/* once the header is whole */
	size_t size;
} upload;

static int end_upload(int result, const char *fault)
{
	lockdep_assert_held(&lock);
	if (fault) {
		pr_info_ratelimited("upload refused: %s\n", fault);
		fr_count(models_refused);
	}
	kvfree(upload.bytes);
	memset(&upload, 0, sizeof(upload));
	return result;
}

static int end_without_room(int error)
{
	if (error == -ENOMEM)
		return end_upload(error, "out of memory");
	return end_upload(error, error == -EDQUOT ? "too many models are loaded" :
						    "the models would be too large together");
}

static void abandon(struct work_struct *work)
{
	mutex_lock(&lock);
	/* A write that got the lock first has started the wait again. */
	if (!delayed_work_pending(to_delayed_work(work)))
		end_upload(0, upload.writer ? "the model is cut short" : NULL);
	mutex_unlock(&lock);
}

static DECLARE_DELAYED_WORK(patience, abandon);

static int finish(void)
{
	struct fr_model model;
	const char *fault = fr_model_open(&model, upload.bytes, upload.size);
	int error;

	if (fault)
		return end_upload(-EINVAL, fault);
	error = fr_store_add(upload.label, &model);
	if (error)
		return end_without_room(error);
	upload.bytes = NULL;
	fr_count(models_loaded);
	return end_upload(0, NULL);
}

static int accept_header(void)
{
	const char *fault = fr_model_check_header(&upload.header);
	int error;

	if (fault)
		return end_upload(-EINVAL, fault);
	error = fr_store_check_room(upload.label, upload.header.size);
	if (error)
		return end_without_room(error);
	upload.bytes = kvmalloc(upload.header.size, GFP_KERNEL | __GFP_NOWARN);
	if (!upload.bytes)
		return end_without_room(-ENOMEM);
	memcpy(upload.bytes, &upload.header, sizeof(upload.header));
	return 0;
}

static int append_model(const char *bytes, size_t count)
{
	if (!upload.bytes) {
		const size_t part = min(count, sizeof(upload.header) - upload.size);
		int error;

		memcpy((char *)&upload.header + upload.size, bytes, part);
		upload.size += part;
		if (upload.size < sizeof(upload.header))
			return 0;
		error = accept_header();
		if (error)
			return error;
		bytes += part;
		count -= part;
	}

	if (count > upload.header.size - upload.size)
		return end_upload(-EFBIG, "data follows the model");
	memcpy(upload.bytes + upload.size, bytes, count);
	upload.size += count;
	return upload.size == upload.header.size ? finish() : 0;
}

static int append(const char *bytes, size_t count)
{
	for (; count && !upload.label; bytes++, count--) {
		const size_t length = strlen(upload.line);

		if (*bytes && *bytes != '\n' && length < sizeof(upload.line) - 1)
			upload.line[length] = *bytes;
		else if (*bytes == '\n' && fr_label_is_valid(strim(upload.line)))
			upload.label = strim(upload.line);
		else
			return end_upload(-EINVAL, "the first line is no name for a model");
	}
	return append_model(bytes, count);
}

int fr_upload_write(const void *writer, bool labelled, const char *bytes, loff_t offset,
		    size_t count)
{
	int error = -EBUSY;

	mutex_lock(&lock);
	if (!offset) {
		end_upload(0, upload.writer ? "another upload began before this one ended" : NULL);
		upload.writer = writer;
		upload.label = labelled ? NULL : FR_DEFAULT_LABEL;
	}
	if (upload.writer == writer && upload.offset == offset) {
		upload.offset += count;
		error = append(bytes, count);
	}
	if (upload.writer)
		mod_delayed_work(fr_system_wq, &patience, FR_UPLOAD_PATIENCE);
	else
		cancel_delayed_work(&patience);
	mutex_unlock(&lock);
	return error;
}

void fr_upload_exit(void)
{
	cancel_delayed_work_sync(&patience);
	kvfree(upload.bytes);
}
