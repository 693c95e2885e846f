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

# The same for an arm64 guest, whose root is SYSROOT.  The fuzzers' compiler
# builds them, since it needs no second copy for another CPU.
ARM64_CC = $(CLANG) --target=aarch64-linux-gnu --sysroot=$(SYSROOT)
$(eval $(call flavour,arm64,$$(ARM64_CC) $$(CFLAGS)))

guest-tools-arm64: $(GUEST_TOOLS:$(GUEST_BIN)/%=$(GUEST_BIN)-arm64/%) $(GUEST_BIN)-arm64/foreread

$(GUEST_BIN)-arm64/foreread: $(BUILD)/arm64/foreread
	install -D $< $@

$(GUEST_BIN)-arm64/%: $(BUILD)/arm64/tests/tools/%.o $(BUILD)/arm64/libforeread.a
	@mkdir -p $(@D)
	$(ARM64_CC) -o $@ $^ -Wl,--as-needed $(FR_LIBS)

# Unit tests and fuzzers.  The core's KUnit suites run here too, on cmocka.
CLANG := clang-22
SANITIZE := -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -Iuserspace/tests
$(eval $(call flavour,sanitized,$$(CC) $$(SANITIZE)))
$(eval $(call flavour,fuzz,$$(CLANG) $$(SANITIZE) -fsanitize=fuzzer-no-link))

UNIT_TESTS := $(patsubst %.c,$(BUILD)/sanitized/%,$(wildcard */tests/*_test.c))
FUZZERS := $(patsubst %.c,$(BUILD)/fuzz/%,$(wildcard userspace/tests/fuzz_*.c))

$(UNIT_TESTS): %: %.o $(addprefix $(BUILD)/sanitized/,module/tests/fixture.o libforeread.a)
	$(CC) $(SANITIZE) -o $@ $^ $(FR_LIBS) -lcmocka

$(FUZZERS): %: %.o $(BUILD)/fuzz/libforeread.a
	$(CLANG) $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(FR_LIBS)

host-tests: $(UNIT_TESTS) $(FUZZERS) $(BUILD)/sanitized/foreread $(BUILD)/release/foreread

tidy-flags:
	@echo '$(subst ',,$(FR_CPPFLAGS)) $(FR_CFLAGS) -Iuserspace/tests'

# Each of these installs what it needs.
host:
	@tests/vm/host.sh

test: host
	@tests/run.sh $(ONLY)

test-differential: host
	@tests/run.sh differential-long

test-ports: host deb
	@tests/vm/host.sh tests/vm/ports.packages
	@tests/ports.sh $(ONLY)

test-install: host deb
	@tests/install/run.sh $(ONLY)

lint: host
	@tests/run.sh lint

fuzz: host
	@$(MAKE) -s host-tests
	tests/fuzz.sh -max_total_time=$(or $(SECONDS),600)

stress: host
	tests/vm/run.sh -k debug -s 600 -c 4 -w -t 14400 tests/vm/stress.sh $(or $(SECONDS),1800 500)

demo: host
	@tests/bench/demo.sh

bench: host
	@tests/bench/run.sh $(CELLS)

.PHONY: guest-tools host-tests tidy-flags host test test-differential test-ports test-install
.PHONY: guest-tools-arm64 lint fuzz stress demo bench
