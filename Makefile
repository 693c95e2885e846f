# SPDX-License-Identifier: GPL-2.0
VERSION := 0.1.0
KDIR ?= /lib/modules/$(shell uname -r)/build
BUILD ?= build

all: module foreread

# The module.  Each kernel gets its own tree of links to the sources, so that
# objects never mix and kbuild's clean never meets user space.

MODULE_DIR ?= $(BUILD)/module/$(subst /,_,$(abspath $(KDIR)))

module-tree:
	@test -f $(KDIR)/Makefile || { echo "No kernel headers in $(KDIR):" \
		"install them, or give KDIR=/lib/modules/VERSION/build" >&2; exit 1; }
	@mkdir -p $(MODULE_DIR)
	@find $(MODULE_DIR) -xtype l -delete
	@cp -rsf $(abspath Kbuild module uapi) $(MODULE_DIR)
	$(MAKE) -C $(KDIR) M=$(abspath $(MODULE_DIR)) FR_VERSION=$(VERSION) modules

module: module-tree
	cp $(MODULE_DIR)/foreread.ko .

# The command.  A flavour is a compiler, its flags and a folder of objects.

PACKAGES := glib-2.0 json-c libxxhash libzstd openblas
CFLAGS ?= -O2 -g
FR_CPPFLAGS = -D_GNU_SOURCE -DFR_VERSION='"$(VERSION)"' -I. -Imodule -Iuserspace \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
FR_CFLAGS := -std=gnu11 -fno-math-errno -ftree-vectorize \
	-Wall -Wextra -Wshadow -Wmissing-prototypes \
	-Wno-missing-field-initializers -Wno-unused-parameter
FR_LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm

CPU := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
OTHER_CPUS := $(if $(filter x86_64,$(CPU)),,%_avx2.c) $(if $(filter aarch64,$(CPU)),,%_neon.c)
LIBRARY := $(filter-out userspace/cmd/% userspace/tests/% $(OTHER_CPUS), \
	$(wildcard module/core/*.c userspace/*/*.c))
COMMAND := userspace/main.c $(wildcard userspace/cmd/*.c)

objects = $(patsubst %.c,$(BUILD)/$1/%.o,$2)

define flavour
$(BUILD)/$1/%.o: %.c Makefile
	@mkdir -p $$(@D)
	$2 $$(FR_CPPFLAGS) $$(CPPFLAGS) $$(FR_CFLAGS) $$(FILE_CFLAGS) -MMD -MP -c -o $$@ $$<

$(BUILD)/$1/libforeread.a: $(call objects,$1,$(LIBRARY))
	$$(RM) $$@
	$$(AR) rcs $$@ $$^

$(BUILD)/$1/foreread: $(call objects,$1,$(COMMAND)) $(BUILD)/$1/libforeread.a
	$2 $$(LDFLAGS) -o $$@ $$^ $$(FR_LIBS)

-include $(wildcard $(BUILD)/$1/*/*.d $(BUILD)/$1/*/*/*.d)
endef

%_avx2.o: FILE_CFLAGS = -mavx2
# As the kernel builds it, so that what is timed here is what runs there.
%_portable.o: FILE_CFLAGS = -mgeneral-regs-only

$(eval $(call flavour,release,$$(CC) $$(CFLAGS)))

foreread: $(BUILD)/release/foreread
	cp -f $< $@

clean:
	$(RM) -r $(BUILD) foreread foreread.ko

-include tests/tests.mk

.PHONY: all module module-tree clean
.DELETE_ON_ERROR:
.SECONDARY:
