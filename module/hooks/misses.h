/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks on reads and faults that find no page. */
#ifndef FR_MISSES_H
#define FR_MISSES_H

#include <linux/types.h>

int fr_misses_init(void);
void fr_misses_exit(void);
int fr_misses_switch(bool on);

#endif
