// SPDX-License-Identifier: GPL-2.0
/*
 * readers FILE...: read every file to its end at once, each in a thread.  Unlike
 * hundreds of fio jobs, it needs next to no memory of its own.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t ready;

static void *read_file(void *name)
{
	int file = open(name, O_RDONLY | O_CLOEXEC);
	char buffer[32768];
	ssize_t got;

	if (file < 0)
		err(1, "%s", (char *)name);
	pthread_barrier_wait(&ready);
	do
		got = read(file, buffer, sizeof(buffer));
	while (got > 0);
	if (got < 0)
		err(1, "%s", (char *)name);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t *threads = calloc(argc, sizeof(*threads));

	if (argc < 2)
		errx(2, "usage: readers FILE...");
	if (!threads || pthread_barrier_init(&ready, NULL, argc - 1))
		errx(1, "out of memory");
	for (int i = 1; i < argc; i++)
		if (pthread_create(&threads[i], NULL, read_file, argv[i]))
			errx(1, "cannot start a thread");
	for (int i = 1; i < argc; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}
