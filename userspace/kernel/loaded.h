/* SPDX-License-Identifier: GPL-2.0 */
/* The models that the module holds. */
#ifndef FR_LOADED_H
#define FR_LOADED_H

#include "core/label.h"
#include "model/file.h"
#include "util/names.h"

struct fr_in_use {
	char label[FR_LABEL_MAX + 1];
	u64 checksum;
	u64 files;
	u64 size;
};

/* Of struct fr_in_use, the latest first; empty if the module cannot be asked. */
GArray *fr_loaded_list(void);

/* 0 if no model has @label. */
u64 fr_loaded_checksum(const char *label);

[[nodiscard]]
bool fr_label_check(const char *label, GError **error);

/* Succeeds only once the module has @model in use, in place of any with that @label. */
[[nodiscard]]
bool fr_loaded_add(const char *label, const struct fr_model *model, GError **error);
[[nodiscard]]
bool fr_loaded_remove(const char *label, GError **error);

/* The same, but it is no fault if there is none. */
[[nodiscard]]
bool fr_loaded_drop(const char *label, GError **error);

/* Lets only the model with @label guess, loaded or not; or with "" all of them. */
[[nodiscard]]
bool fr_loaded_set_only(const char *label, GError **error);

#endif
