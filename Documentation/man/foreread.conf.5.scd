foreread.conf(5)

# NAME

foreread.conf - settings for foreread's learning service

# DESCRIPTION

_/etc/foreread.conf_ has one _name_ = _value_ on each line. A # starts a comment
at the start of a line or after a space; quote a value that holds one. A wrong
line stops the service, and is reported with its number. *foreread learn --check*
prints the settings as read. Restart the service after a change.

# SETTINGS

*quota* = 64M
	Disk space for recorded runs, in K, M or G of 1024. The model comes on
	top.

*forget* = 30d
	Runs older than this are removed: hours (h), days (d) or weeks (w).

*overhead* = 1%
	The share of one CPU that recording may take, on average.

*exclude* = _PATH_
	Never write down this name, or those below it. _PATH_ is absolute, as
	the recorded process sees it, and may hold the wildcards of *glob*(7).
	One without wildcards also covers where its symbolic links lead.
	Repeat the line for more.

*include* = _PATH_
	An exception to an *exclude*: the deepest rule that covers a name
	decides. An *include* that lies below no *exclude* excludes everything
	that no rule covers.

*exclude_mount* = _MOUNT_
	Never write down the names on these mounts. _MOUNT_ is a mount point, a
	source such as _/dev/sdb1_ or _server:/export_, or a type such as _nfs_,
	and may hold wildcards. The rule holds in containers too: there a mount
	goes by its own mount point, and by that of the same files on the host.

*include_mount* = _MOUNT_
	Write down names only on these mounts.

# NOTES

When the service starts with a new *exclude* or *include*, it removes those names
from the stored runs, and trains the model again. A shipped model stays as it
is, and draws a warning. Stored runs do not say what mount a name was on, so the
rules for mounts hold only from now on; *foreread forget* removes older names.

The service reads a process's mounts about 50 ms after its opens. With rules for
mounts, it leaves out what is in doubt:

- Of a process that has ended by then, names that the service cannot find on the
  host itself; its unit hides all of _/home_. In a container, they are kept if
  another process with the same root and mounts is still there to be asked.
- Of a *chroot*(1) with nothing mounted in it or on it, all names.

It cannot see a mount that is made and removed again within those 50 ms, in a
mount namespace that lives on.

The rules do not stop the module from reading an excluded file ahead of a process
that opens its neighbours, or reads it sequentially.

# SEE ALSO

*foreread*(1), *foreread-learn*(8)
