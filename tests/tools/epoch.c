// SPDX-License-Identifier: GPL-2.0
/*
 * epoch make DIR FOLDERS FILES KIB             write a data set with FILES in each folder
 * epoch read DIR FOLDERS FILES READERS [MOST]  read it, or MOST of its files, in a shuffled order
 */
#include <err.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char buffer[128 << 10];
static const char *top;
static int files;

static int open_sample(int sample, int flags)
{
	g_autofree char *folder = g_strdup_printf("%s/%d", top, sample / files);
	g_autofree char *path = g_strdup_printf("%s/%d.jpg", folder, sample % files);
	int fd;

	if (flags & O_CREAT && !(sample % files) && g_mkdir_with_parents(folder, 0755))
		err(1, "%s", folder);
	fd = open(path, flags, 0644);
	if (fd < 0)
		err(1, "%s", path);
	return fd;
}

static void make(int samples, ssize_t size)
{
	for (int sample = 0; sample < samples; sample++) {
		const int fd = open_sample(sample, O_WRONLY | O_CREAT);

		for (ssize_t left = size, done; left; left -= done) {
			done = write(fd, buffer, MIN((size_t)left, sizeof(buffer)));
			if (done < 0)
				err(1, "write");
		}
		close(fd);
	}
}

static void read_sample(int sample)
{
	const int fd = open_sample(sample, O_RDONLY);

	for (ssize_t got; (got = read(fd, buffer, sizeof(buffer)));)
		if (got < 0)
			err(1, "read");
	close(fd);
}

static void read_shuffled(int samples, int readers, int most)
{
	g_autofree int *order = g_new0(int, samples);
	int status;

	g_random_set_seed(1);
	for (int i = 0; i < samples; i++) {
		const int other = g_random_int_range(0, i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (int reader = 0; reader < readers; reader++) {
		const pid_t child = fork();

		if (child < 0)
			err(1, "fork");
		if (child)
			continue;
		for (int i = reader; i < MIN(samples, most); i += readers)
			read_sample(order[i]);
		_exit(0);
	}
	while (wait(&status) > 0)
		if (status)
			exit(1);
}

static int number(const char *text)
{
	const long value = strtol(text, nullptr, 10);

	if (value < 1 || value > 1 << 20)
		errx(2, "'%s' is no count", text);
	return (int)value;
}

int main(int argc, char **argv)
{
	int samples;

	if (argc < 6 || (strcmp(argv[1], "make") != 0 && strcmp(argv[1], "read") != 0))
		errx(2, "see the top of %s for usage", __FILE__);
	top = argv[2];
	files = number(argv[4]);
	samples = number(argv[3]) * files;
	if (!strcmp(argv[1], "make"))
		make(samples, (ssize_t)number(argv[5]) << 10);
	else
		read_shuffled(samples, number(argv[5]), argc > 6 ? number(argv[6]) : samples);
	return 0;
}
