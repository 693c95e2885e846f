/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One GRU step, for inclusion by each engine.  The engine supplies the matrix
 * product.  The rest is loops over 16-bit lanes that a compiler vectorises,
 * which is why tanh is a polynomial here and not a table.
 */
#ifndef FR_GRU_STEP_H
#define FR_GRU_STEP_H

#include "gru.h"

#define SUM_BITS	(FR_WEIGHT_BITS + FR_STATE_BITS)
#define TANH_BITS	13

static void multiply(const struct fr_layer *layer, const s16 vector[FR_COLUMNS],
		     s32 sums[FR_HIDDEN]);

static inline s16 multiply_q15(s16 a, s16 b)
{
	return (s16)((((a * b) >> 14) + 1) >> 1);
}

/* Within 0.001 of tanh; in and out with TANH_BITS, and |x| < 4. */
static inline s16 tanh_q13(s16 x)
{
	s16 t = (s16)((x < 0 ? -x : x) * 2 - 32768);	/* |x| / 2 - 1 */
	s16 y = -1071;

	y = (s16)(multiply_q15(y, t) + 1380);
	y = (s16)(multiply_q15(y, t) + 1187);
	y = (s16)(multiply_q15(y, t) - 3066);
	y = (s16)(multiply_q15(y, t) + 2826);
	y = (s16)(multiply_q15(y, t) - 2115);
	y = (s16)(multiply_q15(y, t) + 1151);
	y = (s16)(multiply_q15(y, t) + 7894);
	return (s16)(x < 0 ? -y : y);
}

/* @out = tanh(@layer x @vector / 2^@halvings) */
static inline void activate(const struct fr_layer *layer, const s16 vector[FR_COLUMNS],
			    u32 halvings, s16 out[FR_HIDDEN])
{
	s32 sums[FR_HIDDEN];

	multiply(layer, vector, sums);
	for (u32 i = 0; i < FR_HIDDEN; i++)
		out[i] = (s16)clamp(sums[i] >> (SUM_BITS - TANH_BITS + halvings), -32767, 32767);
	for (u32 i = 0; i < FR_HIDDEN; i++)
		out[i] = tanh_q13(out[i]);
}

/* sigmoid(x) = (1 + tanh(x / 2)) / 2, as Q15. */
static inline s16 gate(s16 tanh_of_half)
{
	return (s16)(16384 + 2 * tanh_of_half);
}

static inline void gru_step(const struct fr_network *network, const s16 input[FR_INPUT],
			    struct fr_state *state)
{
	s16 vector[FR_COLUMNS], update[FR_HIDDEN], out[FR_HIDDEN], *h = state->h;

	for (u32 i = 0; i < FR_INPUT; i++)
		vector[i] = input[i];
	for (u32 i = 0; i < FR_HIDDEN; i++)
		vector[FR_INPUT + i] = h[i];
	activate(&network->gate[FR_GATE_UPDATE], vector, 1, update);
	activate(&network->gate[FR_GATE_RESET], vector, 1, out);

	for (u32 i = 0; i < FR_HIDDEN; i++)
		vector[FR_INPUT + i] = multiply_q15(gate(out[i]), h[i]);
	activate(&network->gate[FR_GATE_CANDIDATE], vector, 0, out);

	/* The result lies between h and the candidate, so it stays within FR_STATE_MAX. */
	for (u32 i = 0; i < FR_HIDDEN; i++)
		h[i] = (s16)(h[i] + multiply_q15(gate(update[i]), (s16)((out[i] >> 1) - h[i])));
}

#endif
