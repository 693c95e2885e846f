// SPDX-License-Identifier: GPL-2.0
#include "core/gru.h"

const struct fr_engine *fr_engine_best(void)
{
#if defined(__x86_64__)
	static const struct fr_engine avx2 = { "avx2", fr_simd_step, fr_simd_score };

	if (__builtin_cpu_supports("avx2"))
		return &avx2;
	return &fr_engine_portable;
#elif defined(__aarch64__)
	static const struct fr_engine neon = { "neon", fr_simd_step, fr_simd_score };

	return &neon;
#else
	return &fr_engine_portable;
#endif
}
