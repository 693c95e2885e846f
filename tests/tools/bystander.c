// SPDX-License-Identifier: GPL-2.0
/*
 * Be another program on the machine for as long as a command runs.
 *
 * bystander lease FILE COMMAND...   hold a write lease, and fail if it is broken
 * bystander watch DIR COMMAND...    print each inotify and fanotify event in DIR
 * bystander COUNT FIFO COMMAND...   keep COUNT threads blocked in open(2)
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr int SMALL_STACK = 64 << 10;

static pthread_barrier_t all_started;

static int run(char **command)
{
	int status;

	if (!fork()) {
		execvp(*command, command);
		err(127, "%s", *command);
	}
	return wait(&status) < 0 || status;
}

static int lease(const char *path, char **command)
{
	int fd = open(path, O_RDWR | O_CLOEXEC), failed;

	if (fd < 0 && errno == EROFS)
		fd = open(path, O_RDONLY | O_CLOEXEC);
	signal(SIGIO, SIG_IGN);
	if (fd < 0 || fcntl(fd, F_SETLEASE, F_WRLCK))
		err(1, "%s", path);
	failed = run(command);
	if (fcntl(fd, F_GETLEASE) != F_WRLCK)
		errx(1, "the lease was broken");
	return failed;
}

/* Nobody answers a permission event, so an open that caused one waits until we exit. */
static int watch(const char *dir, char **command)
{
	const int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	const int fanotify = fanotify_init(FAN_CLASS_CONTENT | FAN_NONBLOCK | FAN_CLOEXEC, O_RDONLY);
	char event[4096];
	int failed;

	if (inotify_add_watch(inotify, dir, IN_ALL_EVENTS) < 0 ||
	    fanotify_mark(fanotify, FAN_MARK_ADD,
			  FAN_OPEN | FAN_ACCESS | FAN_CLOSE | FAN_OPEN_PERM | FAN_ACCESS_PERM |
			  FAN_ONDIR | FAN_EVENT_ON_CHILD, AT_FDCWD, dir))
		err(1, "%s", dir);
	failed = run(command);
	if (read(inotify, event, sizeof(event)) > 0)
		puts("inotify");
	if (read(fanotify, event, sizeof(event)) > 0)
		puts("fanotify");
	return failed;
}

static void *block(void *fifo)
{
	pthread_barrier_wait(&all_started);
	open(fifo, O_RDONLY);
	errx(1, "an open of the FIFO returned");
}

static int crowd(unsigned int count, char *fifo, char **command)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_barrier_init(&all_started, nullptr, count + 1);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, SMALL_STACK);
	for (unsigned int i = 0; i < count; i++)
		if (pthread_create(&thread, &attributes, block, fifo))
			errx(1, "cannot start thread %u", i);
	pthread_barrier_wait(&all_started);
	return run(command);
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(2, "see the top of %s for usage", __FILE__);
	if (!strcmp(argv[1], "lease"))
		return lease(argv[2], argv + 3);
	if (!strcmp(argv[1], "watch"))
		return watch(argv[2], argv + 3);
	return crowd(strtoul(argv[1], nullptr, 0), argv[2], argv + 3);
}
