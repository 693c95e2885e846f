// SPDX-License-Identifier: GPL-2.0
#include "kernel/module.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define KPROBES_SWITCH "/sys/kernel/debug/kprobes/enabled"

bool fr_module_explain(const char *path, int cause, GError **error)
{
	if (access(FR_SYSFS, F_OK))
		return fr_fail(error, "the module is not loaded; run 'modprobe foreread' or 'insmod foreread.ko' as root");
	if (cause == EACCES || cause == EPERM)
		return fr_fail(error, "no permission for %s; run this as root", path);
	if (cause == ENOENT && g_str_has_prefix(path, FR_DEBUGFS) && access(FR_DEBUGFS, F_OK))
		return fr_fail(error, "debugfs is not there; run 'mount -t debugfs none /sys/kernel/debug'");
	if (cause == ENOENT)
		return fr_fail(error, "the module in use is older than this command; reboot, or load it anew");
	if (cause == EBUSY)
		return fr_fail(error, "%s is busy with others; try again when they have ended", path);
	return fr_fail(error, "%s: %s; see dmesg", path, g_strerror(cause));
}

int fr_module_open(const char *path, int flags, GError **error)
{
	int fd = open(path, flags | O_CLOEXEC);

	if (fd < 0)
		fr_module_explain(path, errno, error);
	return fd;
}

char *fr_module_read(const char *path, GError **error)
{
	char *text;

	if (access(path, R_OK)) {
		fr_module_explain(path, errno, error);
		return nullptr;
	}
	return g_file_get_contents(path, &text, nullptr, error) ? g_strchomp(text) : nullptr;
}

bool fr_module_check_kprobes(GError **error)
{
	g_autofree char *state = fr_module_read(KPROBES_SWITCH, nullptr);

	return g_strcmp0(state, "0") ||
	       fr_fail(error, "kprobes are disarmed, so no open is seen; run 'echo 1 > %s'",
		       KPROBES_SWITCH);
}

bool fr_module_write(const char *path, const char *line, GError **error)
{
	const int fd = fr_module_open(path, O_WRONLY, error);
	bool ok;

	if (fd < 0)
		return false;
	ok = dprintf(fd, "%s\n", line) >= 0 || fr_module_explain(path, errno, error);
	close(fd);
	return ok;
}

bool fr_module_switch(bool on, GError **error)
{
	return fr_module_write(FR_SYSFS "/enabled", on ? "1" : "0", error);
}
