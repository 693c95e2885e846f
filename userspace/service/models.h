/* SPDX-License-Identifier: GPL-2.0 */
/* The two models of the service's folder: one that was shipped, and the one that it writes. */
#ifndef FR_MODELS_H
#define FR_MODELS_H

#include "model/file.h"

#define FR_STATE "/var/lib/foreread"
/* A folder in it, whose models are loaded at boot under the names of their files. */
#define FR_BOOT_MODELS "models"

/* What the module calls the two. */
#define FR_SHIPPED "shipped"
#define FR_LEARNED "learned"

bool fr_models_own_label(const char *label);

/* The header of either model is NULL if there is none. */
struct fr_models {
	char *folder;
	char *path;			/* of "model", whoever wrote it */
	char *learned_path;		/* the same, unless that is somebody else's */
	struct fr_model shipped;
	struct fr_model learned;
};

/* Both change nothing on disk, and warn of a model that is damaged. */
void fr_models_open(struct fr_models *models, const char *folder);
void fr_models_reread(struct fr_models *models);
void fr_models_close(struct fr_models *models);

/* Or NULL. */
const struct fr_model *fr_models_learned(const struct fr_models *models);

/* Has the module hold just these two under their labels, or warns and returns false. */
bool fr_models_load(const struct fr_models *models);

/* The rest are for whoever has claimed the folder. */

/* Removes what a crash has left. */
void fr_models_tidy(const struct fr_models *models);

/* Replaces the file alone, so that a child can do it; fr_models_reread() follows. */
[[nodiscard]]
bool fr_models_save(const struct fr_models *models, const struct fr_model *learned, GError **error);

/* Removes the learned model from the disk. */
[[nodiscard]]
bool fr_models_unlearn(struct fr_models *models, GError **error);

#endif
