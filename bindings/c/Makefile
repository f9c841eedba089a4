# make install [PREFIX=/usr/local] [DESTDIR=] [PROFILE=release|dev]
PREFIX ?= /usr/local
PROFILE ?= release
CARGO_TARGET_DIR ?= ../target

built := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
root := $(DESTDIR)$(PREFIX)
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../Cargo.toml)

.PHONY: all install
all:
	cargo build --locked --package wavesel-c --profile $(PROFILE) --target-dir "$(CARGO_TARGET_DIR)"

install: all
	install -d "$(root)/include" "$(root)/lib/pkgconfig"
	install -m 644 include/wavesel.h "$(root)/include"
	install -m 644 "$(built)/libwavesel_c.a" "$(root)/lib/libwavesel.a"
	install -m 755 "$(built)/libwavesel_c.so" "$(root)/lib/libwavesel.so.0"
	ln -sf libwavesel.so.0 "$(root)/lib/libwavesel.so"
	sed -e 's|@PREFIX@|$(abspath $(PREFIX))|' -e 's|@VERSION@|$(version)|' wavesel.pc.in >"$(root)/lib/pkgconfig/wavesel.pc"
