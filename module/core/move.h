/* SPDX-License-Identifier: GPL-2.0 */
/* Recognises a recorded tree that now lies at another path. */
#ifndef FR_MOVE_H
#define FR_MOVE_H

#include "model.h"
#include "notes.h"

#define FR_MOVE_MAX_PREFIX 232

/**
 * struct fr_move - one prefix that stands for another
 * @hash: of both prefixes, or 0 while nothing is known to have moved
 * @anchor: a recorded file that was found moved
 * @from: the length of the old prefix, in the anchor's name
 * @scope: names below this much of the anchor's name have moved; at least @from
 * @to: the length of @prefix
 * @prefix: the new prefix
 */
struct fr_move {
	u64 hash;
	u32 anchor;
	u32 from;
	u32 scope;
	u32 to;
	char prefix[FR_MOVE_MAX_PREFIX];
};

/* Which recorded file @path is, moved or not, or FR_NO_FILE.  Updates @move. */
u32 fr_move_identify(struct fr_move *move, const struct fr_model *model, struct fr_notes *notes,
		     struct fr_name path, char buffer[FR_NAME_MAX]);

bool fr_move_covers(const struct fr_move *move, const struct fr_model *model,
		    struct fr_name recorded);

/* Where the name @recorded is now.  The result may point into @buffer. */
struct fr_name fr_move_apply(const struct fr_move *move, const struct fr_model *model,
			     struct fr_name recorded, char buffer[FR_NAME_MAX]);

#endif
