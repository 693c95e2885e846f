// SPDX-License-Identifier: GPL-2.0
#include "kernel/target.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "kernel/module.h"

#define CGROUPS "/sys/fs/cgroup"

bool fr_target_of_pid(struct fr_target *target, const char *text, GError **error)
{
	g_autofree char *digits = g_strstrip(g_strdup(text));
	gint64 pid;

	if (!g_ascii_string_to_signed(digits, 10, 1, G_MAXINT, &pid, nullptr))
		return fr_fail(error, "--pid takes the number of one process, and not '%s'", text);
	*target = (struct fr_target){ (int)pid, (int)syscall(SYS_pidfd_open, pid, 0) };
	return target->fd >= 0 ||
	       fr_fail(error, "process %d: %s", target->pid,
		       errno == EINVAL || errno == ENOENT ? "that is a thread; give its process" :
							    g_strerror(errno));
}

static int open_cgroup(const char *path)
{
	const int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct statfs status;

	if (fd < 0 || (!fstatfs(fd, &status) && status.f_type == CGROUP2_SUPER_MAGIC))
		return fd;
	close(fd);
	return -1;
}

bool fr_target_of_cgroup(struct fr_target *target, const char *path, GError **error)
{
	g_autofree char *name = g_strstrip(g_strdup(path));
	g_autofree char *below = g_build_filename(CGROUPS, name, nullptr);

	*target = (struct fr_target){ .fd = open_cgroup(name) };
	/* An empty variable must not mean the whole machine. */
	if (target->fd < 0 && *name)
		target->fd = open_cgroup(below);
	return target->fd >= 0 ||
	       fr_fail(error, "found no cgroup '%s' of version 2; give its folder in " CGROUPS, name);
}

bool fr_target_attach(const struct fr_target *target, GError **error)
{
	g_autofree char *line = g_strdup_printf("%s %d", target->pid ? "pid" : "cgroup",
						target->pid ?: target->fd);

	return fr_module_write(FR_SYSFS "/attach", line, error);
}

bool fr_target_has_ended(const struct fr_target *target)
{
	if (target->pid)
		return poll(&(struct pollfd){ target->fd, POLLIN }, 1, 0) > 0;
	return faccessat(target->fd, "cgroup.procs", F_OK, 0);
}
