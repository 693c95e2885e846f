/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FR_SOURCES_MODEL_H
#define FR_SOURCES_MODEL_H

#include "sources/source.h"

/* The model of the trigger's stock that is to be asked first, or NULL if there is none. */
struct fr_loaded *fr_model_choose(const struct fr_trigger *trigger);

#endif
