// SPDX-License-Identifier: GPL-2.0
/* Built with vector registers allowed, which the rest of the kernel is not. */
#include "gru_step.h"

#ifdef __KERNEL__
#include <asm/neon-intrinsics.h>
#else
#include <arm_neon.h>
#endif

#define ROW_VECTORS (FR_HIDDEN / 4)

/* All 64 sums stay in registers.  The load parts each pair of columns. */
static void multiply(const struct fr_layer *layer, const s16 vector[FR_COLUMNS],
		     s32 sums[FR_HIDDEN])
{
	int32x4_t sum[ROW_VECTORS];

#pragma GCC unroll 16
	for (size_t i = 0; i < ROW_VECTORS; i++)
		sum[i] = vld1q_s32(&layer->bias[4 * i]);

	for (size_t pair = 0; pair < FR_COLUMNS / 2; pair++) {
		const s16 even = vector[2 * pair], odd = vector[2 * pair + 1];

#pragma GCC unroll 8
		for (size_t i = 0; i < ROW_VECTORS; i += 2) {
			const int16x8x2_t weights = vld2q_s16(layer->weight[pair][4 * i]);

			sum[i] = vmlal_n_s16(sum[i], vget_low_s16(weights.val[0]), even);
			sum[i] = vmlal_n_s16(sum[i], vget_low_s16(weights.val[1]), odd);
			sum[i + 1] = vmlal_high_n_s16(sum[i + 1], weights.val[0], even);
			sum[i + 1] = vmlal_high_n_s16(sum[i + 1], weights.val[1], odd);
		}
	}

#pragma GCC unroll 16
	for (size_t i = 0; i < ROW_VECTORS; i++)
		vst1q_s32(&sums[4 * i], sum[i]);
}

void fr_simd_step(const struct fr_network *network, const s16 input[FR_INPUT],
		  struct fr_state *state)
{
	gru_step(network, input, state);
}

void fr_simd_score(const struct fr_output *outputs, const struct fr_state *state,
		   const u32 *files, u32 count, s32 *sums)
{
	for (u32 i = 0; i < count; i++) {
		int32x4_t sum = vdupq_n_s32(0);

#pragma GCC unroll 8
		for (u32 j = 0; j < FR_HIDDEN; j += 8) {
			const int16x8_t weights = vld1q_s16(&outputs[files[i]].weight[j]);
			const int16x8_t h = vld1q_s16(&state->h[j]);

			sum = vmlal_s16(sum, vget_low_s16(weights), vget_low_s16(h));
			sum = vmlal_high_s16(sum, weights, h);
		}
		sums[i] = vaddvq_s32(sum);
	}
}
