/* SPDX-License-Identifier: GPL-2.0 */
/* Skip-gram with negative sampling, where a path is a sentence and a component a word. */
#ifndef FR_SKIPGRAM_H
#define FR_SKIPGRAM_H

#include "learn/matrix.h"

/* Trains the first @dimension columns of @embedding on every one of @paths. */
void fr_skipgram(struct fr_matrix *embedding, int dimension, const struct fr_names *paths,
		 GRand *random);

#endif
