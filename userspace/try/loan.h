/* SPDX-License-Identifier: GPL-2.0 */
/* Borrows the module from the service or its user, and gives it back as it was. */
#ifndef FR_LOAN_H
#define FR_LOAN_H

#include "util/cli.h"

struct fr_loan {
	int claim;		/* of the service's folder, or -1 */
	bool enabled;
};

/* Changes nothing, but pauses the service of the folder @state. */
[[nodiscard]]
bool fr_loan_take(struct fr_loan *loan, const char *state, GError **error);

[[nodiscard]]
bool fr_loan_restore(const struct fr_loan *loan, GError **error);
void fr_loan_end(struct fr_loan *loan);

#endif
