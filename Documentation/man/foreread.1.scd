foreread(1)

# NAME

foreread - teach the kernel which files to read ahead

# SYNOPSIS

*foreread* _verb_ [_option_...] [_argument_...]

# DESCRIPTION

The foreread module predicts which files a process opens next, and reads them
into the page cache. This command records what programs read, trains the model
that the module predicts with, and shows whether it helps.

*try*, *record*, *load*, *unload*, *learn* and *status* need root and the module.
*list* and *forget* need the service's folder, which is root's. The other verbs need neither.
Each verb takes *--help*.

# VERBS

## try [OPTION...] -- COMMAND...

Show what a command would gain. It is recorded once, and then timed cold with
foreread off, cold with no model, cold with a model of its own, and warm. Its
input and output are _/dev/null_, and it must succeed each time.

Cold means that the pages of the files that it read are evicted. Folders, inodes
and pages that other processes have mapped stay cached.

The service pauses meanwhile, and other programs go without their models. All is
restored afterwards, also after Ctrl-C. It needs room for one more model.

*-n*, *--runs* _N_
	Runs of each kind; 3 by default.

*-y*, *--yes*
	Do not ask first. Without a terminal, this is required.

*-b*, *--before* _LINE_
	A shell command to run before each run, such as *make clean*.

*--evict* _LINE_
	A shell command that makes the cache cold in place of the eviction, such
	as a remount. A command that enters a container needs one.

*-m*, *--model* _MODEL_
	Time this model rather than one of the command's own.

*--state* _DIR_
	The service's folder.

## record [OPTION...] -o TRACE -- COMMAND...

Run a command, and record which files it and its descendants read. The cache
may be cold or warm. Exits with the command's status.

*--optional*
	If recording fails, at the start or later, only warn. The command runs
	all the same, and the exit status is its own.

*-p*, *--pid* _PID_
	Record this running process and its descendants instead.

*--cgroup* _PATH_
	Record all that runs in this cgroup or below it instead. _PATH_ is its
	folder, or its name below _/sys/fs/cgroup_.

With either, a _COMMAND_ such as *sleep 60* only says for how long. With none, the
recording lasts until Ctrl-C, or until the process exits or the cgroup is removed.
64 recordings can run at once.

## import -o TRACE [--root DIR] [--cwd DIR] LOG

Turn an *strace*(1) log into a trace. *--root* is what the program saw as /, and
adds links, sizes and neighbours. *--cwd* is where it started.

## train -o MODEL TRACE...

Learn from traces which files follow which. One trace of a workload is enough.

*--seed* _N_
	The same seed gives the same model.

*--epochs* _N_
	Passes over the traces.

*--window* _N_
	Files to look ahead.

*--preset* default|paper
	*paper* trains the model of Chen et al., for comparison.

*--walk* _DIR_
	Also train skip-gram on the names under _DIR_.

*--no-skip-gram*
	Start the embedding from random numbers.

## load [--name NAME] MODEL

Put a model in use, in place of any with the same name; *-* is standard input.
If it is refused, nothing changes. Up to 16 models, of 512 MiB together, can be
in use. A process stays with a model while that knows its files, and otherwise
turns to the latest one that does.

*-n*, *--name* _NAME_
	Up to 64 letters, digits, dots, hyphens and underscores, with a letter or
	digit first; *default* by default. *shipped* and *learned* are the service's.

*--state* _DIR_
	In place of _MODEL_: each file of _DIR/models_, under its name less
	_.model_, and then the service's models in _DIR_. This is done at boot.

## unload [NAME...]

Take models out of use; with no _NAME_, the one called *default*. Their files stay.

## learn

Record, train and load in the background; see *foreread-learn*(8).

## list [--state DIR]

Show the models and which are in use, and then each command that the service
keeps runs of: an id, the program, and the folder in which it read the most.
Traces hold no command lines, so the program is the first file that was read.

## forget [--state DIR] COMMAND|PATH...

Remove commands or paths from the service's runs, train its model again, and
replace the one in use. A running service pauses meanwhile.

A _COMMAND_ is an id from *list*, or the name of a program there, without its
folder. A _PATH_ has a /, covers all below it, and may hold wildcards. A shipped
model stays as it is, with a warning if it holds such a path.

What runs again is learned again, unless *foreread.conf*(5) excludes it.

## status [--watch] [--json | --prometheus]

Show the time that foreread has saved since the module was loaded and in the last
five to ten minutes, or else why it has not, with a line for each source of
guesses, each model and each device.
A fetched file is _used_ if it was in memory when it was opened, _late_ if it
was still being read, and _wasted_ if it was not opened in time.

*-w*, *--watch*
	Count from now on, and show that every 2 seconds.

*--json*
	Print one line of JSON. Its *state* is one of *helping*, *late*,
	*wasteful*, *hurting*, *held_back* (by slow storage) and *fetching*;
	or, when nothing is fetched, *off*,
	*disarmed*, *no_model*, *no_budget*, *warm*, *unfit*, *unsupported* and
	*refused*. *recent* has the same for the last minutes, and *models* has
	the counters of each model.

*--prometheus*
	Print metrics for node_exporter's textfile collector, with labels for
	*model* and *source*.

## eval [--json] MODEL TRACE...

Replay traces through the module's predictor, each from a cold cache, and
compare its coverage and precision with other methods'. Also shows how well
the model's stated chances came true, and the stall to expect with it.

## inspect [--json] [--list] [--near NAME] [--after PATH] TRACE|MODEL

Show what a trace or a model holds. *--list* lists its files. *--near* gives a
name's neighbours in a model's embedding. *--after* gives what a model would
fetch after a path; repeat it to give a history.

*--json* prints one line of JSON, with *kind*, *format*, *files*, *bytes* and
*lookups* among its keys. *--list* adds *list*, with each file's *name* and
*bytes*. In a name, \\xNN stands for a byte that is not printable UTF-8, and
\\\\ for a backslash.

# EXIT STATUS

0 on success, 1 on failure, and 2 for a mistake in the arguments or the
configuration.

# FILES

_/sys/kernel/foreread/enabled_
	Write 0 to stop all fetching, and 1 to resume it. Recordings go on.

_/sys/kernel/foreread/model_
	Writing a model here is the same as *foreread load*.

_/sys/kernel/debug/foreread/stats_
	The counters behind *foreread status*.

_/sys/module/foreread/parameters/_
	The parameters, which *modinfo foreread* describes.

Traces and models hold file names, so only their owner can read them.

# EXAMPLE

```
foreread record -o build.trace -- make
foreread train -o build.model build.trace
foreread load build.model
```

# SEE ALSO

*foreread.conf*(5), *foreread-learn*(8)
