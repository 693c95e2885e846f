/* SPDX-License-Identifier: GPL-2.0 */
/* The verbs.  Each gets the arguments from its own name on, and returns an exit status. */
#ifndef FR_CMD_H
#define FR_CMD_H

int fr_cmd_try(int argc, char **argv);
int fr_cmd_record(int argc, char **argv);
int fr_cmd_import(int argc, char **argv);
int fr_cmd_train(int argc, char **argv);
int fr_cmd_load(int argc, char **argv);
int fr_cmd_unload(int argc, char **argv);
int fr_cmd_learn(int argc, char **argv);
int fr_cmd_list(int argc, char **argv);
int fr_cmd_forget(int argc, char **argv);
int fr_cmd_status(int argc, char **argv);
int fr_cmd_eval(int argc, char **argv);
int fr_cmd_inspect(int argc, char **argv);

#define FR_STATE_OPTION(target)								\
	{ "state", 0, 0, G_OPTION_ARG_FILENAME, target,					\
	  "The service's folder, if it is not " FR_STATE, "DIR" }

#endif
