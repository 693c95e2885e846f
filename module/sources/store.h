/* SPDX-License-Identifier: GPL-2.0 */
/* The models in use, each under a label. */
#ifndef FR_STORE_H
#define FR_STORE_H

#include <linux/kref.h>

#include "base/stats.h"
#include "core/label.h"
#include "core/predict.h"

/* All that belongs to one model, so that a swap leaves nothing of the old. */
struct fr_loaded {
	struct kref refs;
	u32 serial;
	char label[FR_LABEL_MAX + 1];
	struct fr_tally *tally;		/* lasts as long as the module */
	struct fr_tally before;		/* what that held when the label came into use */
	struct fr_model model;
	struct fr_predictor predictor;	/* the pipeline's alone */
};

/* The models of one moment, the latest first. */
struct fr_stock {
	u32 serial;	/* of that moment */
	u32 count;
	struct fr_loaded *models[FR_MAX_MODELS];
};

void fr_store_exit(void);

const struct fr_engine *fr_store_engine(void);

/* The latest model that may guess, or NULL.  Putting may sleep. */
struct fr_loaded *fr_store_get(void);
void fr_store_put(struct fr_loaded *loaded);

/* The models that may guess, or with @idle_too all that are loaded. */
void fr_stock_get(struct fr_stock *stock, bool idle_too);
void fr_stock_put(struct fr_stock *stock);

/* The latest model that has a file at @path, or NULL. */
struct fr_loaded *fr_stock_find(const struct fr_stock *stock, struct fr_name path);

/* Adds to @sum what came of the guesses under one label, or of all models ever loaded. */
void fr_store_count(const struct fr_loaded *loaded, struct fr_tally *sum);
void fr_store_count_all(struct fr_tally *sum);

/* Gives -EDQUOT for too many models, and -ENOSPC for too many bytes. */
int fr_store_check_room(const char *label, size_t size);
/* Takes over the bytes of @model, which come from kvmalloc(), unless it fails. */
int fr_store_add(const char *label, const struct fr_model *model);
int fr_store_remove(const char *label);

/* Lets only the model with @label guess, loaded or not; or with "" all of them. */
void fr_store_set_only(const char *label);
void fr_store_get_only(char label[FR_LABEL_MAX + 1]);

#endif
