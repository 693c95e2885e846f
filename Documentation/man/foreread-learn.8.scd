foreread-learn(8)

# NAME

foreread-learn - learn in the background which files to read ahead

# SYNOPSIS

*systemctl enable --now foreread-learn*

*foreread learn* [*--config* _FILE_] [*--state* _DIR_] [*--check*]

# DESCRIPTION

*foreread-learn.service* records the commands that the machine runs, keeps three
runs of each, and retrains at idle priority. A new model takes over only if it
saves more of the wait in recent runs than its last one. A command is learned
from its first run, usually within a minute or two, and wherever its workspace
lies. It is learned again when its files are replaced.

*foreread-load.service* loads the models early at boot. Prediction happens in
the kernel, and goes on when both services are stopped.

# OPTIONS

*-c*, *--config* _FILE_
	Read this rather than _/etc/foreread.conf_.

*--state* _DIR_
	Keep runs and the model here rather than in _/var/lib/foreread_.

*--check*
	Only print the configuration as read.

# SIGNALS

*SIGUSR1*
	End the runs under way, retrain now, and record at the full rate again.

*SIGUSR2*
	Pause while another verb uses the folder. That verb sends it.

*SIGTERM*, *SIGINT*, *SIGHUP*
	Keep the runs under way, and exit.

# FILES

_/var/lib/foreread/model_
	The last model, which is replaced in one step. If the service did not
	write this file, it is a shipped model, and is never changed.

_/var/lib/foreread/learned_
	The service's last model, if _model_ is a shipped one. Both are in use.

_/var/lib/foreread/models/_
	Your own models. Each is loaded at boot under its name, less _.model_.

_/var/lib/foreread/wrote-CHECKSUM_
	Marks _model_ as the service's own.

_/var/lib/foreread/scrubbed_
	A hash of the rules that the stored names were last checked against.

_/var/lib/foreread/runs/_
	The runs, as traces that *foreread train* can also read.

# SEE ALSO

*foreread*(1), *foreread.conf*(5)
