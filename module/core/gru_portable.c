// SPDX-License-Identifier: GPL-2.0
#include "gru_step.h"

static void multiply(const struct fr_layer *layer, const s16 vector[FR_COLUMNS],
		     s32 sums[FR_HIDDEN])
{
	for (u32 row = 0; row < FR_HIDDEN; row++) {
		s32 sum = layer->bias[row];

		for (size_t pair = 0; pair < FR_COLUMNS / 2; pair++)
			sum += layer->weight[pair][row][0] * vector[2 * pair] +
			       layer->weight[pair][row][1] * vector[2 * pair + 1];
		sums[row] = sum;
	}
}

static void score(const struct fr_output *outputs, const struct fr_state *state,
		  const u32 *files, u32 count, s32 *sums)
{
	for (u32 i = 0; i < count; i++) {
		s32 sum = 0;

		for (u32 j = 0; j < FR_HIDDEN; j++)
			sum += outputs[files[i]].weight[j] * state->h[j];
		sums[i] = sum;
	}
}

const struct fr_engine fr_engine_portable = {
	.name = "portable",
	.step = gru_step,
	.score = score,
};
