// SPDX-License-Identifier: GPL-2.0
/* pad-model MODEL MEGABYTES: prints the model, made that large by unused room for names. */
#include <err.h>

#include "model/file.h"

int main(int argc, char **argv)
{
	g_autofree struct fr_model_header *header = nullptr;
	g_autoptr(GError) error = nullptr;
	struct fr_model model;
	guint64 size;

	if (argc != 3)
		errx(2, "usage: pad-model MODEL MEGABYTES");
	if (!fr_model_read(argv[1], &model, &error) ||
	    !g_ascii_string_to_unsigned(argv[2], 10, (model.header->size >> 20) + 1,
					FR_MODEL_MAX_SIZE >> 20, &size, &error))
		errx(1, "%s", error->message);
	size <<= 20;
	header = memcpy(g_malloc0(size), model.header, model.header->size);
	header->count[FR_SECTION_NAMES] += size - header->size;
	header->size = size;
	header->checksum = fr_model_checksum(header, size);
	fr_model_clear(&model);
	return fwrite(header, size, 1, stdout) != 1;
}
