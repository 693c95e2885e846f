/* SPDX-License-Identifier: GPL-2.0 */
/* The names of models, which are called labels here because files have names too. */
#ifndef FR_LABEL_H
#define FR_LABEL_H

#include "env.h"
#include "uapi/control.h"

/* Room for one as it is typed. */
#define FR_LABEL_LINE (FR_LABEL_MAX + sizeof("\r\n"))

static inline bool fr_label_is_valid(const char *label)
{
	const size_t length = strspn(label, FR_LABEL_LETTERS FR_LABEL_PUNCTUATION);

	return strspn(label, FR_LABEL_LETTERS) && !label[length] && length <= FR_LABEL_MAX;
}

#endif
