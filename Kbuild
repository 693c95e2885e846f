# SPDX-License-Identifier: GPL-2.0
obj-m := foreread.o

core-y := budget.o depth.o gru.o gru_portable.o model.o move.o path.o predict.o sibling.o
core-$(CONFIG_X86_64) += gru_avx2.o

module-y := actor.o debugfs.o engine.o fetch.o folios.o job.o ledger.o listing.o main.o
module-y += memory.o params.o pipeline.o probe.o queue.o quiesce.o quota.o record.o stats.o
module-y += steer.o store.o stream.o sysfs.o trace.o walk.o

ifdef FR_KUNIT
module-y += $(patsubst $(src)/module/%.c,%.o,$(wildcard $(src)/module/tests/*.c))
endif

foreread-y := $(addprefix module/,$(module-y) $(addprefix core/,$(core-y)))

ccflags-y := -I$(src) -DFR_VERSION='"$(FR_VERSION)"' -D'pr_fmt(text)=KBUILD_MODNAME ": " text'
CFLAGS_module/core/gru_avx2.o := -msse -msse2 -mavx -mavx2 -ftree-vectorize

# What differs between kernels is looked up in their headers, for compat.h:
# distributions backport too much for a version number to tell.
fr-have = $(if $(shell grep -ls '$3' $(srctree)/include/linux/$2),-DFR_HAVE_$1)
ccflags-y += $(call fr-have,VFS_PATH_LOOKUP,namei.h,vfs_path_lookup)
ccflags-y += $(call fr-have,MNT_IDMAP,namei.h,lookup_one_unlocked.struct mnt_idmap)
ccflags-y += $(call fr-have,FILELOCK_H,filelock.h,file_lock_context)
ccflags-y += $(call fr-have,SPLICE_READ,fs.h,filemap_splice_read)
ccflags-y += $(call fr-have,REAL_METADATA,dcache.h,D_REAL_METADATA)
ccflags-y := $(ccflags-y)
