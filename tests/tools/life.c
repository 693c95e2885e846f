// SPDX-License-Identifier: GPL-2.0
/*
 * life MODULE MODEL MODEL FILE...: load the module, give it a model, swap that
 * twice, print the counters and unload it.  Each step meets a fetch of FILEs.
 * One program does it all, because under KASAN an exec takes as long as a step.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel/loaded.h"
#include "kernel/module.h"

static constexpr int UPLOADS = 3;

static void upload(const char *path)
{
	g_autoptr(GError) error = nullptr;
	struct fr_model model;

	if (!fr_model_read(path, &model, &error))
		errx(1, "%s", error->message);
	/* It fails if another upload begins meanwhile. */
	while (!fr_loaded_add(FR_DEFAULT_LABEL, &model, nullptr))
		;
	fr_model_clear(&model);
}

static void start_fetch(char **files, int count)
{
	for (int i = 0; i < count; i++) {
		int file = open(files[i], O_RDWR);

		posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
		close(file);
	}
	close(open(files[0], O_RDONLY));
	g_usleep(g_random_int_range(0, 100000));
}

int main(int argc, char **argv)
{
	const int count = (argc - 4) / UPLOADS;
	g_autofree char *stats = nullptr;

	if (count < 1)
		errx(2, "usage: life MODULE MODEL MODEL FILE...");
	if (syscall(SYS_finit_module, open(argv[1], O_RDONLY), "", 0))
		err(1, "%s", argv[1]);
	for (long i = 0; i < UPLOADS; i++) {
		upload(argv[2 + i % 2]);
		start_fetch(argv + 4 + i * count, count);
	}
	if (!g_file_get_contents(FR_DEBUGFS "/stats", &stats, nullptr, nullptr))
		err(1, "stats");
	fputs(stats, stdout);
	/* A recording holds the module. */
	while (syscall(SYS_delete_module, "foreread", O_NONBLOCK)) {
		if (errno != EWOULDBLOCK)
			err(1, "unloading");
		g_usleep(100000);
	}
	return 0;
}
