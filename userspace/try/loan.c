// SPDX-License-Identifier: GPL-2.0
#include "try/loan.h"

#include <fcntl.h>
#include <unistd.h>

#include "kernel/loaded.h"
#include "kernel/module.h"
#include "service/claim.h"
#include "try/trial.h"

static bool has_room(GError **error)
{
	g_autoptr(GArray) loaded = fr_loaded_list();

	return loaded->len < FR_MAX_MODELS || fr_loaded_checksum(FR_TRIAL_LABEL) ||
	       fr_fail(error, "%d models are loaded, and this needs one more; unload one",
		       FR_MAX_MODELS);
}

bool fr_loan_take(struct fr_loan *loan, const char *state, GError **error)
{
	const int writable = fr_module_open(FR_SYSFS "/only", O_WRONLY, error);
	g_autofree char *enabled = nullptr;

	*loan = (struct fr_loan){ -1 };
	if (writable < 0)
		return false;
	close(writable);
	if (!access(state, F_OK)) {
		loan->claim = fr_claim_borrow(state, error);
		if (loan->claim < 0)
			return false;
	}
	enabled = fr_module_read(FR_SYSFS "/enabled", error);
	loan->enabled = !g_strcmp0(enabled, "1");
	return enabled && has_room(error);
}

bool fr_loan_restore(const struct fr_loan *loan, GError **error)
{
	return fr_module_switch(loan->enabled, error) && fr_loaded_set_only("", error) &&
	       fr_loaded_drop(FR_TRIAL_LABEL, error);
}

void fr_loan_end(struct fr_loan *loan)
{
	if (loan->claim >= 0)
		close(loan->claim);
}
