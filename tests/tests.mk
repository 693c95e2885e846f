# SPDX-License-Identifier: GPL-2.0
# Tests, checks and benchmarks; included by the top Makefile.

# Programs for the guest's PATH: the command, and one for each tests/tools/*.c.
GUEST_BIN := $(BUILD)/guest/bin
GUEST_TOOLS := $(patsubst tests/tools/%.c,$(GUEST_BIN)/%,$(wildcard tests/tools/*.c))

guest-tools: $(GUEST_TOOLS) $(GUEST_BIN)/foreread

$(GUEST_BIN)/foreread: $(BUILD)/release/foreread
	install -D $< $@

$(GUEST_BIN)/%: $(BUILD)/release/tests/tools/%.o $(BUILD)/release/libforeread.a
	@mkdir -p $(@D)
	$(CC) -o $@ $^ -Wl,--as-needed $(FR_LIBS)

.PHONY: guest-tools
