# `make` builds everything into build/. The other targets are listed in docs/development.md.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
PKG_CONFIG ?= pkg-config
LUA_PACKAGE ?= lua5.4
TILED ?= 1
SDL_PACKAGES = sdl2 SDL2_ttf SDL2_mixer SDL2_image

# These run only when a recipe does, so that `make setup` can come first in the same call.
flags = $(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null | sed 's/-I/-isystem /g')
libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# Fused multiply-adds would make results depend on how the compiler grouped an expression.
ALL_CFLAGS = -std=c11 -Wall -Wextra -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	-I. -I$(BUILD) $(call flags,cglm $(PACKAGES)) $(CFLAGS)
ALL_CXXFLAGS = -std=c++17 -Wall -Wextra -I. -isystem /usr/include/recastnavigation $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread

objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LEFT_OUT := bindings/module.c $(if $(filter 0,$(TILED)),bindings/tiled_% scripts/tiled/%)
SCRIPTS := $(filter-out $(LEFT_OUT),$(sort $(wildcard scripts/*.lua scripts/tree/*.lua scripts/tiled/*.lua)))
CORE := $(call objects,$(wildcard core/*.c))
LIBRARY := $(CORE) $(call objects,$(filter-out $(LEFT_OUT),$(wildcard bindings/*.c))) \
	$(BUILD)/scripts.o
DEMO := $(call objects,$(wildcard demo/*.c))
C_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard spec/kernel/*_test.c spec/embedding/*_test.c))
PEERS := $(call objects,$(wildcard spec/peers/*.c)) \
	$(patsubst %.cpp,$(BUILD)/%.o,$(wildcard spec/peers/*.cpp))
C_FILES := $(wildcard core/*.[ch] bindings/*.[ch] demo/*.[ch] demo/embedding/*.[ch] spec/*/*.[ch])
CPP_FILES := $(wildcard demo/embedding/*.cpp spec/*/*.cpp)
LUA_FOLDERS := behaviors bindings demo profiles scripts spec

# What runs against the build is told where it is. PRELOAD is for the sanitizers' runtime.
RUN_LUA = PICKET_BUILD='$(BUILD)' LUA_CPATH='$(BUILD)/?.so;;' LD_PRELOAD='$(PRELOAD)' $(LUA)
TOOLS = PATH="$$PWD/build/stylua/node_modules/.bin:$$PWD/build/tools/bin:$$PATH"

.PHONY: all library run setup setup-lint test test-c test-lua test-sanitized test-threads \
	fuzz-saves conformance fuzz-levels bench bench-peers reference lint format clean FORCE
.SECONDARY:

all: library $(BUILD)/picket

library: $(BUILD)/libpicket.a $(BUILD)/libpicket.so $(BUILD)/picket.so

run: $(BUILD)/picket
	$(BUILD)/picket play $(PACK)

setup:
	@sh .ci/setup

setup-lint:
	@sh .ci/setup lint

# With `setup` among the goals, nothing is built until it is done, even under -j.
FIRST := $(filter setup,$(MAKECMDGOALS))

$(BUILD)/bindings/%.o $(BUILD)/scripts.o: PACKAGES = $(LUA_PACKAGE)
# Only their headers: the libraries are opened when a map needs them.
$(BUILD)/bindings/tiled_%.o: PACKAGES = $(LUA_PACKAGE) expat jansson zlib libzstd
$(BUILD)/demo/%.o: PACKAGES = $(SDL_PACKAGES) jansson sqlite3
$(BUILD)/demo/testing.o: PACKAGES = $(LUA_PACKAGE)

$(BUILD)/%.o: %.c Makefile | $(FIRST) $(BUILD)/paths.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.cpp Makefile | $(FIRST)
	@mkdir -p $(@D)
	$(CXX) $(ALL_CXXFLAGS) -MMD -MP -c $< -o $@

# Where the stock pack and the demos are, and whether Tiled is in. It is rewritten only on a change.
$(BUILD)/paths.h: FORCE
	@mkdir -p $(@D)
	@printf '#define PK_DATA_FOLDER "%s"\n' "$$(pwd | sed 's/["\\]/\\&/g')" > $@.new
	@echo '#define PK_TILED $(if $(filter 0,$(TILED)),0,1)' >> $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/scripts.c: bindings/embed.lua $(SCRIPTS) $(BUILD)/paths.h | $(FIRST)
	$(LUA) $(filter %.lua,$^) > $@.new && mv $@.new $@

$(BUILD)/scripts.o: $(BUILD)/scripts.c
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(BUILD)/libpicket.a: $(LIBRARY)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/libpicket.so: $(LIBRARY)
	$(LINK) -shared $^ $(call libs,$(LUA_PACKAGE)) -lm -o $@

# The module takes Lua from the interpreter that loads it.
$(BUILD)/picket.so: $(BUILD)/bindings/module.o $(LIBRARY)
	$(LINK) -shared $^ -lm -o $@

$(BUILD)/picket: $(DEMO) $(BUILD)/bindings/module.o $(BUILD)/libpicket.a
	$(LINK) $^ $(call libs,$(LUA_PACKAGE) $(SDL_PACKAGES) jansson sqlite3) -lm -o $@

$(BUILD)/spec/kernel/%_test: $(BUILD)/spec/kernel/%_test.o $(BUILD)/spec/kernel/scene.o $(CORE)
	$(LINK) $^ $(call libs,cmocka) -lm -o $@

$(BUILD)/spec/embedding/%_test: $(BUILD)/spec/embedding/%_test.o $(BUILD)/libpicket.a
	$(LINK) $^ $(call libs,cmocka $(LUA_PACKAGE)) -lm -o $@

$(BUILD)/spec/fuzz/%.o: PACKAGES = $(LUA_PACKAGE)

$(BUILD)/spec/fuzz/levels: $(BUILD)/spec/fuzz/levels.o $(BUILD)/libpicket.a
	$(LINK) -fsanitize=fuzzer $^ $(call libs,$(LUA_PACKAGE)) -lm -o $@

$(BUILD)/spec/peers/%.o: PACKAGES = $(LUA_PACKAGE) jansson

$(BUILD)/peers: $(PEERS) $(BUILD)/libpicket.a
	$(CXX) $(CFLAGS) $(LDFLAGS) -pthread $^ $(call libs,$(LUA_PACKAGE) jansson) \
		-lDetourCrowd -lDetour -lRecast -lembree3 -o $@

test: test-c test-lua

test-c: $(C_TESTS)
	@failed=0; for test in $^; do $$test || failed=1; done; exit $$failed

# A process for each file, the longest first; one more at a time than there are cores, since some wait.
test-lua: all
	@ls -S $(or $(SPEC),spec/*_spec.lua) | xargs -P $$(($$(getconf _NPROCESSORS_ONLN) + 1)) -I FILE sh -c \
		'report=$$(env "$$@" "$$(command -v busted)" FILE 2>&1); status=$$?; \
		printf "%s\n" "FILE: $$report"; test $$status = 0' sh $(RUN_LUA)

test-sanitized:
	$(MAKE) test BUILD=build/sanitized PRELOAD="$$($(CC) -print-file-name=libasan.so)" \
		CFLAGS='-O1 -g -Werror -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

# ThreadSanitizer needs addresses that are not randomised on some kernels.
test-threads:
	$(MAKE) build/threads/spec/embedding/pose_test BUILD=build/threads \
		CFLAGS='-O1 -g -Werror -fsanitize=thread'
	$$(setarch -R true 2>/dev/null && echo setarch -R) build/threads/spec/embedding/pose_test

fuzz-saves:
	FUZZ_ROUNDS=$(or $(ROUNDS),20000) $(MAKE) test-sanitized SPEC=spec/saves_spec.lua C_TESTS=

conformance: library
	@test -d '$(DATA)' || { echo 'usage: make conformance DATA=FOLDER (which holds movingai/ or tiled/)'; exit 2; }
	$(RUN_LUA) spec/conformance.lua '$(DATA)'

# What it learns stays in build/fuzz/corpus for the next run, and a finding is written beside that.
# Leaks are looked for only at the end, since a world lasts for many inputs.
SECONDS ?= 600
fuzz-levels: library
	$(MAKE) build/fuzz/spec/fuzz/levels BUILD=build/fuzz CC=clang \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'
	$(RUN_LUA) spec/fuzz/seeds.lua build/fuzz/corpus
	PICKET_FUZZ_PACK=build/fuzz/pack ASAN_OPTIONS=malloc_context_size=2 build/fuzz/spec/fuzz/levels \
		build/fuzz/corpus -max_len=16384 -mutate_depth=2 -detect_leaks=0 \
		-max_total_time=$(SECONDS) -timeout=60 -artifact_prefix=build/fuzz/ -print_final_stats=1

bench: library
	$(RUN_LUA) spec/bench/main.lua

# Only the report goes to stdout, so that JSON=1 can be piped.
bench-peers:
	@sh .ci/setup peers >&2
	@$(MAKE) --no-print-directory $(BUILD)/peers >&2
	@JSON='$(JSON)' DATA='$(DATA)' $(BUILD)/peers $(ONLY)

reference: $(BUILD)/picket.so
	$(RUN_LUA) spec/reference.lua

lint: $(BUILD)/paths.h
	clang-format --dry-run --Werror $(C_FILES) $(CPP_FILES)
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P 2 -I FILE clang-tidy --quiet FILE -- \
		$(ALL_CFLAGS) $(call flags,$(LUA_PACKAGE) $(SDL_PACKAGES))
	printf '%s\n' $(CPP_FILES) | xargs -r -P 2 -I FILE clang-tidy --quiet FILE -- $(ALL_CXXFLAGS) -Ibindings
	luacheck --quiet .
	$(TOOLS) stylua --check $(LUA_FOLDERS)
	@# Its own files must lie outside the folders that .luarc.json tells it to ignore.
	scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && $(TOOLS) lua-language-server --check . \
		--checklevel Warning --logpath "$$scratch" --metapath "$$scratch/meta"

format:
	clang-format -i $(C_FILES) $(CPP_FILES)
	$(TOOLS) stylua $(LUA_FOLDERS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
