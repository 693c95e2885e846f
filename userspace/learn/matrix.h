/* SPDX-License-Identifier: GPL-2.0 */
/* Trainable rows of floats.  An update costs only as much as the rows that got a gradient. */
#ifndef FR_MATRIX_H
#define FR_MATRIX_H

#include <cblas.h>
#include <math.h>

#include "util/names.h"

struct fr_matrix {
	u32 rows;
	int columns;
	float *values;
	float *gradients;
	float *squares;		/* for each row, a running mean of its gradient's */
	bool *is_dirty;
	GArray *dirty;
};

void fr_matrix_init(struct fr_matrix *matrix, u32 rows, int columns);
void fr_matrix_clear(struct fr_matrix *matrix);

static inline float *fr_row(const struct fr_matrix *matrix, u32 row)
{
	return matrix->values + (size_t)row * matrix->columns;
}

/* The gradient of @row, to be added to. */
float *fr_row_gradient(struct fr_matrix *matrix, u32 row);

/* One step of RMSprop with one scale for each row; clears the gradients. */
void fr_matrix_update(struct fr_matrix *matrix, float rate, float decay);

static inline float fr_sigmoid(float x)
{
	return 1 / (1 + expf(-x));
}

static inline float fr_uniform(GRand *random, float limit)
{
	return (float)g_rand_double_range(random, -limit, limit);
}

static inline u32 fr_pick(GRand *random, u32 count)
{
	return (u32)(((u64)g_rand_int(random) * count) >> 32);
}

/* Rounds @value to @bits fractional bits, and saturates. */
static inline s16 fr_quantize(float value, int bits)
{
	return (s16)lrintf(CLAMP(ldexpf(value, bits), -32767.0F, 32767.0F));
}

#endif
