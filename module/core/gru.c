// SPDX-License-Identifier: GPL-2.0
#include "gru.h"

void fr_gru_embed(const struct fr_model *model, struct fr_name path, s16 input[FR_INPUT])
{
	u16 buckets[FR_MAX_FEATURES];
	u32 count = fr_path_features(path, model->header->flags & FR_MODEL_COMPONENTS_ONLY,
				     buckets);
	s32 sums[FR_INPUT] = {};

	for (u32 j = 0; j < count; j++) {
		const s16 *vector = model->network->embedding[buckets[j]];

#pragma GCC unroll 32
		for (u32 i = 0; i < FR_INPUT; i++)
			sums[i] += vector[i];
	}
	for (u32 i = 0; i < FR_INPUT; i++)
		input[i] = (s16)clamp(sums[i], -FR_INPUT_MAX, FR_INPUT_MAX);
}

void fr_gru_run(const struct fr_engine *engine, const struct fr_model *model,
		struct fr_state *state, u32 file, const u32 *candidates, u32 count, s32 *logits)
{
	s16 input[FR_INPUT];

	fr_gru_embed(model, fr_model_name(model, file), input);

	if (engine->begin)
		engine->begin();
	engine->step(model->network, input, state);
	engine->score(model->outputs, state, candidates, count, logits);
	if (engine->end)
		engine->end();

	for (u32 i = 0; i < count; i++)
		logits[i] = (logits[i] >> (FR_WEIGHT_BITS + FR_STATE_BITS - FR_LOGIT_BITS)) +
			    model->files[candidates[i]].bias;
}
