/* SPDX-License-Identifier: GPL-2.0 */
/* Integer GRU inference.  Every engine gives the same bits. */
#ifndef FR_GRU_H
#define FR_GRU_H

#include "model.h"

struct fr_state {
	s16 h[FR_HIDDEN];
};

struct fr_engine {
	const char *name;
	void (*step)(const struct fr_network *network, const s16 input[FR_INPUT],
		     struct fr_state *state);
	/* The dot product of @state with the output of each of @files. */
	void (*score)(const struct fr_output *outputs, const struct fr_state *state,
		      const u32 *files, u32 count, s32 *sums);
	/* What must surround the two above, if anything. */
	void (*begin)(void);
	void (*end)(void);
};

extern const struct fr_engine fr_engine_portable;

/* The fastest that this CPU can run.  The module and the command each supply this. */
const struct fr_engine *fr_engine_best(void);

/* The vector engine's two halves, where the architecture has one. */
void fr_simd_step(const struct fr_network *network, const s16 input[FR_INPUT],
		  struct fr_state *state);
void fr_simd_score(const struct fr_output *outputs, const struct fr_state *state,
		   const u32 *files, u32 count, s32 *sums);

void fr_gru_embed(const struct fr_model *model, struct fr_name path, s16 input[FR_INPUT]);

/* Steps @state on @file, then gives the logit of each of @candidates. */
void fr_gru_run(const struct fr_engine *engine, const struct fr_model *model,
		struct fr_state *state, u32 file, const u32 *candidates, u32 count, s32 *logits);

#endif
