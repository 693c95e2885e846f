# SPDX-License-Identifier: GPL-2.0
obj-m := foreread.o

fr-sources := $(wildcard $(src)/module/*.c $(src)/module/*/*.c)
fr-others := $(if $(FR_KUNIT),,module/tests/%) $(if $(CONFIG_X86_64),,%_avx2.o) \
	$(if $(CONFIG_ARM64),,%_neon.o)
foreread-y := $(filter-out $(fr-others),$(fr-sources:$(src)/%.c=%.o))

ccflags-y := -I$(src) -I$(src)/module -DFR_VERSION='"$(FR_VERSION)"'
ccflags-y += -D'pr_fmt(text)=KBUILD_MODNAME ": " text'
CFLAGS_module/core/gru_avx2.o := -msse -msse2 -mavx -mavx2 -ftree-vectorize
# sparse knows no vector types.
$(obj)/module/core/gru_avx2.o: CHECK := true
CFLAGS_module/core/gru_neon.o = -ffreestanding -ftree-vectorize \
	-isystem $(shell $(CC) -print-file-name=include)
# <arm_neon.h> brings in <stdint.h>, whose 64-bit types must be the kernel's.
CFLAGS_module/core/gru_neon.o += -U__INT64_TYPE__ -D__INT64_TYPE__='long long' \
	-U__UINT64_TYPE__ -D__UINT64_TYPE__='unsigned long long'
CFLAGS_REMOVE_module/core/gru_neon.o := -mgeneral-regs-only

# What differs between kernels is looked up in their headers, for compat.h:
# distributions backport too much for a version number to tell.
fr-have = $(if $(shell grep -ls '$3' $(srctree)/include/linux/$2),-DFR_HAVE_$1)
ccflags-y += $(call fr-have,LOOKUP_WAITERS,dcache.h,^[[:space:]]*wait_queue_head_t \*.;)
ccflags-y += $(call fr-have,MNT_IDMAP,namei.h,lookup_one_unlocked.struct mnt_idmap)
ccflags-y += $(call fr-have,FILELOCK_H,filelock.h,file_lock_context)
ccflags-y += $(call fr-have,SPLICE_READ,fs.h,filemap_splice_read)
ccflags-y += $(call fr-have,REAL_METADATA,dcache.h,D_REAL_METADATA)
ccflags-y += $(call fr-have,BACKING_FILE,fs.h,backing_file_open)
ccflags-y += $(call fr-have,USER_PATH,fs.h,file_user_path)
ccflags-y += $(call fr-have,RA_ORDER,fs.h,unsigned short order;)
ccflags-y += $(call fr-have,LOOKUP_QSTR,namei.h,lookup_one.struct mnt_idmap .*struct qstr)
ccflags-y += $(call fr-have,DO_FILE_OPEN,fs.h,struct __filename_head)
ccflags-y += $(call fr-have,NONOTIFY_FLAG,fs.h,define __FMODE_NONOTIFY)
ccflags-y += $(call fr-have,FS_SEQLOCK,fs_struct.h,seqlock_t seq)
ccflags-y += $(call fr-have,FOLIO_BATCH_H,folio_batch.h,struct folio_batch)
ccflags-y += $(call fr-have,PERCPU_WQ,workqueue.h,system_percpu_wq)
ccflags-y += $(call fr-have,FPU_H,fpu.h,asm/fpu.h)
ccflags-y += $(call fr-have,CONST_BIN_ATTRIBUTE,sysfs.h,\*write[^_].*const struct bin_attribute)
ccflags-y += $(call fr-have,DELEGATION_FLAGS,nfs_xdr.h,have_delegation.*fmode_t. int)
# The lock moved to the callers so that this function could read ahead too.
ccflags-y += $(call fr-have,RA_UNLOCKED,fsverity.h,fsverity_readahead)
# This one was declared long before it was exported.
ccflags-y += $(if $(shell grep -lsw dentry_open_nonotify $(objtree)/Module.symvers), \
	-DFR_HAVE_OPEN_NONOTIFY)
# FR_WITHOUT=FEATURE tries a fallback on a kernel that does not need it.
ccflags-y := $(filter-out $(FR_WITHOUT:%=-DFR_HAVE_%),$(ccflags-y))
