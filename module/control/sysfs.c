// SPDX-License-Identifier: GPL-2.0
#include <linux/kobject.h>
#include <linux/sysfs.h>

#include "base/compat.h"
#include "base/params.h"
#include "control/sysfs.h"
#include "control/upload.h"
#include "fetch/fence.h"
#include "fetch/queue.h"
#include "hooks/misses.h"
#include "hooks/probe.h"
#include "hooks/steer.h"
#include "record/trace.h"
#include "sources/store.h"

static struct kobject *folder;

/* Arms or disarms the probes to fit the switch. */
static int apply(void)
{
	static DEFINE_MUTEX(lock);
	bool enabled;
	int error;

	mutex_lock(&lock);
	enabled = READ_ONCE(fr_params.enabled);
	error = fr_probe_listen(FR_PREDICTING, enabled) ?: fr_steer_switch(enabled) ?:
		fr_misses_switch(enabled);
	if (!enabled)
		fr_queue_vacate(NULL, FR_EVERYONE);
	mutex_unlock(&lock);
	return error;
}

static ssize_t enabled_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%d\n", READ_ONCE(fr_params.enabled));
}

static ssize_t enabled_store(struct kobject *kobj, struct kobj_attribute *attr,
			     const char *buffer, size_t count)
{
	bool enabled;
	int error = kstrtobool(buffer, &enabled);

	if (error)
		return error;
	WRITE_ONCE(fr_params.enabled, enabled);
	return apply() ?: count;
}

static ssize_t engine_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", fr_store_engine()->name);
}

static struct fr_model_header latest_header(void)
{
	struct fr_loaded *loaded = fr_store_get();
	struct fr_model_header header = {};

	if (loaded)
		header = *loaded->model.header;
	fr_store_put(loaded);
	return header;
}

static ssize_t model_checksum_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%016llx\n", latest_header().checksum);
}

static ssize_t model_files_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%u\n", latest_header().count[FR_SECTION_OUTPUTS]);
}

static ssize_t model_size_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%u\n", latest_header().size);
}

static ssize_t model_write(struct file *file, struct kobject *kobj, fr_bin_attribute *attr,
			   char *buffer, loff_t offset, size_t count)
{
	return fr_upload_write(file, false, buffer, offset, count) ?: count;
}

static ssize_t load_write(struct file *file, struct kobject *kobj, fr_bin_attribute *attr,
			  char *buffer, loff_t offset, size_t count)
{
	return fr_upload_write(file, true, buffer, offset, count) ?: count;
}

static ssize_t models_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	struct fr_stock stock;
	int length = 0;

	fr_stock_get(&stock, true);
	for (u32 i = 0; i < stock.count; i++) {
		const struct fr_model *model = &stock.models[i]->model;

		length += sysfs_emit_at(buffer, length, "%s %016llx %u %u\n", stock.models[i]->label,
					model->header->checksum, model->nr_files, model->header->size);
	}
	fr_stock_put(&stock);
	return length;
}

/* The label in a line of @text, "" if that is empty, or NULL. */
static const char *parse_label(char line[FR_LABEL_LINE], const char *text)
{
	const char *label = strscpy(line, text, FR_LABEL_LINE) < 0 ? NULL : strim(line);

	return label && (!*label || fr_label_is_valid(label)) ? label : NULL;
}

static ssize_t unload_store(struct kobject *kobj, struct kobj_attribute *attr,
			    const char *buffer, size_t count)
{
	char line[FR_LABEL_LINE];
	const char *label = parse_label(line, buffer);

	if (!label)
		return -EINVAL;
	return fr_store_remove(label) ?: count;
}

static ssize_t only_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	char label[FR_LABEL_MAX + 1];

	fr_store_get_only(label);
	return sysfs_emit(buffer, "%s\n", label);
}

static ssize_t only_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buffer,
			  size_t count)
{
	char line[FR_LABEL_LINE];
	const char *label = parse_label(line, buffer);

	if (!label)
		return -EINVAL;
	fr_store_set_only(label);
	return count;
}

/* Here and not in debugfs, which takes no writes in a kernel that is locked down. */
static ssize_t attach_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buffer,
			    size_t count)
{
	static const char *const kinds[] = { [FR_TARGET_PID] = "pid ", [FR_TARGET_CGROUP] = "cgroup " };

	for (enum fr_target kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		const size_t length = str_has_prefix(buffer, kinds[kind]);
		int number;

		if (length)
			return kstrtoint(buffer + length, 10, &number) ?:
			       fr_trace_attach(kind, number) ?: count;
	}
	return -EINVAL;
}

static struct kobj_attribute enabled_attr = __ATTR_RW(enabled);
static struct kobj_attribute engine_attr = __ATTR_RO(engine);
static struct kobj_attribute checksum_attr = __ATTR_RO_MODE(model_checksum, 0400);
static struct kobj_attribute files_attr = __ATTR_RO_MODE(model_files, 0400);
static struct kobj_attribute size_attr = __ATTR_RO_MODE(model_size, 0400);
static struct kobj_attribute models_attr = __ATTR_RO_MODE(models, 0400);
static struct kobj_attribute unload_attr = __ATTR_WO(unload);
static struct kobj_attribute only_attr = __ATTR_RW_MODE(only, 0600);
static struct kobj_attribute attach_attr = __ATTR_WO(attach);
static BIN_ATTR_WO(model, 0);
static BIN_ATTR_WO(load, 0);

static struct attribute *attributes[] = {
	&enabled_attr.attr, &engine_attr.attr, &checksum_attr.attr, &files_attr.attr,
	&size_attr.attr, &models_attr.attr, &unload_attr.attr, &only_attr.attr, &attach_attr.attr,
	NULL
};

static const struct attribute_group group = { .attrs = attributes };

int fr_sysfs_init(void)
{
	int error;

	folder = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	if (!folder)
		return -ENOMEM;
	error = sysfs_create_group(folder, &group) ?: sysfs_create_bin_file(folder, &bin_attr_model) ?:
		sysfs_create_bin_file(folder, &bin_attr_load) ?: apply();
	if (error)
		fr_sysfs_exit();
	return error;
}

/* Deleting waits for callbacks that are running. */
void fr_sysfs_exit(void)
{
	kobject_del(folder);
	kobject_put(folder);
	fr_upload_exit();
}
