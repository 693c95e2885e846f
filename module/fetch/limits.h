/* SPDX-License-Identifier: GPL-2.0 */
/* What io.max says that reads cost. */
#ifndef FR_LIMITS_H
#define FR_LIMITS_H

#include "core/lane.h"

struct cgroup_subsys_state;

/* Under the tightest limits of @blkcg and its ancestors on @device; 0 for none.  May sleep. */
struct fr_price fr_limits_price(struct cgroup_subsys_state *blkcg, dev_t device);

#endif
