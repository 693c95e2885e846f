/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* The limits on the models in use; see Documentation/ABI/sysfs-kernel-foreread. */
#ifndef FR_UAPI_CONTROL_H
#define FR_UAPI_CONTROL_H

#define FR_MAX_MODELS		16
#define FR_MODELS_MAX_BYTES	(512U << 20)

/* A model's name.  Letter case does not count, and the first is no punctuation. */
#define FR_LABEL_MAX		64
#define FR_LABEL_PUNCTUATION	"._-"
#define FR_LABEL_LETTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
/* Of a model that is given none. */
#define FR_DEFAULT_LABEL	"default"

#endif
