/* SPDX-License-Identifier: GPL-2.0 */
/* From a first touch to the names that are worth fetching. */
#ifndef FR_PREDICT_H
#define FR_PREDICT_H

#include "gru.h"
#include "guess.h"
#include "move.h"

#define FR_PROCESSES	1024
/* Nothing is fetched from more than this many windows away. */
#define FR_FAR_WINDOWS	6

struct fr_process {
	u64 id;
	u32 hits;
	struct fr_state state;
	struct fr_move move;
};

/* Zero it, then set the first four members.  One caller at a time. */
struct fr_predictor {
	const struct fr_model *model;
	const struct fr_engine *engine;
	u32 table_share;
	struct fr_notes *notes;
	u32 numbering;	/* differs between predictors that share @notes */

	struct fr_process processes[FR_PROCESSES];

	/* The touch at hand. */
	bool foreseen;	/* its file had been guessed */
	struct fr_process *process;
	const struct fr_touch *touch;
	fr_guess_fn *fn;
	void *data;
	u32 candidates[FR_MAX_SUCCESSORS];
	u32 distances[FR_MAX_SUCCESSORS];
	s32 table_logits[FR_MAX_SUCCESSORS];
	s32 gru_logits[FR_MAX_SUCCESSORS];
	char buffer[FR_NAME_MAX];
};

static inline struct fr_outlook fr_model_outlook(const struct fr_model *model)
{
	return (struct fr_outlook){ model->header->window, model->header->threshold };
}

/*
 * Comes first for each touch, and turns @notes to its domain.  Returns false if it only
 * repeats a recent one, as with a file that programs open and never read.
 */
bool fr_note_touch(struct fr_notes *notes, const struct fr_model *model,
		   const struct fr_touch *touch);

/* Calls @fn for each guess, the most urgent first.  Returns whether the model knows the file. */
bool fr_predict(struct fr_predictor *predictor, const struct fr_touch *touch,
		struct fr_outlook outlook, fr_guess_fn *fn, void *data);

/* The same for a @miss in the touch's file: the recorded ranges from there on. */
bool fr_predict_rest(struct fr_predictor *predictor, const struct fr_touch *touch,
		     const struct fr_miss *miss, struct fr_outlook outlook, fr_guess_fn *fn, void *data);

#endif
