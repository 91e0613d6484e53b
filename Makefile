# `make` builds everything into build/. The other targets are listed in docs/development.md.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
PKG_CONFIG ?= pkg-config

# Set here and asked for only when a recipe runs, so that `make setup` can come first in one call.
flags = $(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null | sed 's/-I/-isystem /g')
libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# Fused multiply-adds would make results depend on how the compiler grouped an expression.
ALL_CFLAGS = -std=c11 -Wall -Wextra -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-I. -I$(BUILD) $(call flags,cglm) $(EXTRA_CFLAGS) $(CFLAGS)

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
CORE := $(call objects,$(wildcard core/*.c))
KERNEL_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard spec/kernel/*_test.c))

.PHONY: all test test-kernel clean
.SECONDARY:

all: $(CORE)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/spec/kernel/%_test: $(BUILD)/spec/kernel/%_test.o $(BUILD)/spec/kernel/scene.o $(CORE)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(call libs,cmocka) -lm -o $@

test: test-kernel

test-kernel: $(KERNEL_TESTS)
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
