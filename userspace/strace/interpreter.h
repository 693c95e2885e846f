/* SPDX-License-Identifier: GPL-2.0 */
/* The file that the kernel opens by itself to run a program, which no log shows. */
#ifndef FR_STRACE_INTERPRETER_H
#define FR_STRACE_INTERPRETER_H

/* The absolute name after "#!" or in a 64-bit PT_INTERP, to be freed; or NULL. */
char *fr_interpreter_read(int fd);

#endif
