/* SPDX-License-Identifier: GPL-2.0 */
/* Module parameters.  They change at any time, so read them with READ_ONCE(). */
#ifndef FR_PARAMS_H
#define FR_PARAMS_H

#include <linux/types.h>

struct fr_params {
	bool enabled;
	bool simd;
	bool siblings;
	bool regions;
	bool replace;
	bool adapt;
	bool gru;
	bool amba;
	unsigned int window;
	unsigned int workers;
	unsigned long budget;	/* pages */
	unsigned long stream_max;	/* pages */
};

extern struct fr_params fr_params;

#endif
