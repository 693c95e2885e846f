/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the core knows of its surroundings.  The core is built into both
 * the module and the command, so that "foreread eval" replays the kernel's
 * own decisions and the fuzzers reach the kernel's own parser.
 */
#ifndef FR_ENV_H
#define FR_ENV_H

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "traces and models are little-endian, and are used in place"
#endif

#ifdef __KERNEL__

#include <linux/bsearch.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/types.h>
#include <linux/xxhash.h>

#else

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#define S32_MAX			INT32_MAX
#define U32_MAX			UINT32_MAX
#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define min(a, b)		({ typeof(a) _a = (a), _b = (b); _a < _b ? _a : _b; })
#define max(a, b)		({ typeof(a) _c = (a), _d = (b); _c > _d ? _c : _d; })
#define clamp(value, low, high)	min(max(value, low), high)
#define ilog2(n)		(63 - __builtin_clzll(n))
#define div64_u64(a, b)		((u64)(a) / (u64)(b))
#define xxh64			XXH64
#define __aligned(bytes)	__attribute__((__aligned__(bytes)))
#define cond_resched()		((void)0)

#endif

#include "uapi/model.h"

#endif
