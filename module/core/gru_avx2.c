// SPDX-License-Identifier: GPL-2.0
/* Built with -mavx2.  The kernel has no immintrin.h, hence the built-ins. */
#include "gru_step.h"

#define UNALIGNED_VECTOR(size) __attribute__((__vector_size__(size), __may_alias__)) __aligned(2)

typedef s16 s16x16 UNALIGNED_VECTOR(32);
typedef s32 s32x8 UNALIGNED_VECTOR(32);

#define ROW_VECTORS (FR_HIDDEN / 8)

/* Eight sums of two products each. */
static inline s32x8 multiply_add(const s16 *weights, s16x16 values)
{
	return __builtin_ia32_pmaddwd256(*(const s16x16 *)weights, values);
}

/* All 64 sums stay in registers, and none needs adding across lanes. */
static void multiply(const struct fr_layer *layer, const s16 vector[FR_COLUMNS],
		     s32 sums[FR_HIDDEN])
{
	s32x8 sum[ROW_VECTORS];

#pragma GCC unroll 8
	for (size_t i = 0; i < ROW_VECTORS; i++)
		sum[i] = ((const s32x8 *)layer->bias)[i];

	for (size_t pair = 0; pair < FR_COLUMNS / 2; pair++) {
		s32x8 zero = {};
		s32 both;

		__builtin_memcpy(&both, &vector[2 * pair], sizeof(both));
#pragma GCC unroll 8
		for (size_t i = 0; i < ROW_VECTORS; i++)
			sum[i] += multiply_add(layer->weight[pair][8 * i], (s16x16)(zero + both));
	}

#pragma GCC unroll 8
	for (size_t i = 0; i < ROW_VECTORS; i++)
		((s32x8 *)sums)[i] = sum[i];
}

void fr_simd_step(const struct fr_network *network, const s16 input[FR_INPUT],
		  struct fr_state *state)
{
	gru_step(network, input, state);
}

void fr_simd_score(const struct fr_output *outputs, const struct fr_state *state,
		   const u32 *files, u32 count, s32 *sums)
{
	const s16x16 *h = (const s16x16 *)state->h;
	const s16x16 h0 = h[0], h1 = h[1], h2 = h[2], h3 = h[3];

	for (u32 i = 0; i < count; i++) {
		const s16 *weights = outputs[files[i]].weight;
		s32x8 sum = multiply_add(weights, h0) + multiply_add(weights + 16, h1) +
			    multiply_add(weights + 32, h2) + multiply_add(weights + 48, h3);
		s32 total = 0;

		for (u32 lane = 0; lane < 8; lane++)
			total += sum[lane];
		sums[i] = total;
	}
}
