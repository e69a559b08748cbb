AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(LIBRARY_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread $(WARNINGS)
LDADD = libtprof.a $(OPTIONAL_LIBS) $(REQUIRED_LIBS) -lm

ARFLAGS = cr

bin_PROGRAMS = tprof
noinst_LIBRARIES = libtprof.a

# Everything below the command line and the screen, which the tests link too.
libtprof_a_SOURCES = \
	src/base/arena.c src/base/arena.h src/base/bits.c src/base/bits.h src/base/buf.c \
	src/base/buf.h src/base/bytes.h src/base/error.c src/base/error.h src/base/files.c \
	src/base/files.h src/base/hash.h src/base/intern.c src/base/intern.h src/base/mem.c \
	src/base/mem.h src/base/progress.c src/base/progress.h src/base/regex.c src/base/regex.h \
	src/base/shorten.c src/base/shorten.h src/base/sort.c src/base/sort.h src/base/span.c \
	src/base/span.h src/base/text.c src/base/text.h src/base/threads.c src/base/threads.h \
	src/base/unpack.c src/base/unpack.h src/base/vec.h \
	src/binary/binary.c src/binary/binary.h src/binary/debug_info.c src/binary/debug_info.h \
	src/binary/debug_sections.c src/binary/debug_sections.h src/binary/debuginfod.c \
	src/binary/debuginfod.h src/binary/demangle.c src/binary/demangle.h \
	src/binary/disassemble.c src/binary/disassemble.h src/binary/elf_file.c \
	src/binary/elf_file.h src/binary/elf_symbols.c src/binary/elf_symbols.h \
	src/binary/finder.c src/binary/finder.h src/binary/image.c src/binary/image.h \
	src/binary/preload.c src/binary/preload.h src/binary/sources.c src/binary/sources.h \
	src/binary/symbols.c src/binary/symbols.h src/binary/unwind.c src/binary/unwind.h \
	src/binary/x86_length.c src/binary/x86_length.h \
	src/model/builder.c src/model/builder.h src/model/capture.c src/model/capture.h \
	src/model/code.h src/model/fields.c src/model/fields.h src/model/finish.c \
	src/model/finish.h src/model/join.c src/model/join.h src/model/pack.c src/model/pack.h \
	src/model/profile.c src/model/profile.h src/model/samples.h src/model/stack_set.c \
	src/model/stack_set.h src/model/stacks.h src/model/summaries.h \
	src/output/csv.c src/output/export.h src/output/json.c src/output/pprof.c \
	src/output/report.h src/output/text.c src/output/values.c src/output/values.h \
	src/output/pack/code.c src/output/pack/code.h src/output/pack/encoder.c \
	src/output/pack/encoder.h src/output/pack/writer.c \
	src/query/analysis.c src/query/analysis.h src/query/annotation.c src/query/annotation.h \
	src/query/code.c src/query/code.h src/query/figures.c src/query/figures.h \
	src/query/flow.c src/query/flow.h src/query/hits.c src/query/hits.h src/query/hosts.c \
	src/query/hosts.h src/query/index.c src/query/index.h src/query/keys.c src/query/keys.h \
	src/query/latency.c src/query/latency.h src/query/lines.c src/query/lines.h \
	src/query/lookup.c src/query/lookup.h src/query/scope.c src/query/scope.h \
	src/query/selection.c src/query/selection.h src/query/tally.c src/query/tally.h \
	src/query/timeline.c src/query/timeline.h src/query/totals.c src/query/totals.h \
	src/query/tree.c src/query/tree.h \
	src/read/capture_file.c src/read/capture_file.h src/read/folded.c src/read/folded.h \
	src/read/linetimes.c src/read/linetimes.h src/read/load.c src/read/load.h \
	src/read/names.c src/read/names.h src/read/pprof.c src/read/pprof.h src/read/reading.c \
	src/read/reading.h src/read/source.c src/read/source.h src/read/stack_counts.c \
	src/read/stack_counts.h src/read/stack_queue.c src/read/stack_queue.h src/read/unknown.c \
	src/read/unknown.h src/read/waits.c src/read/waits.h \
	src/read/listing/functions.c src/read/listing/functions.h src/read/listing/listing.c \
	src/read/listing/listing.h src/read/listing/oprofile.c src/read/listing/oprofile.h \
	src/read/listing/syntax.c src/read/listing/syntax.h \
	src/read/pack/decoder.c src/read/pack/decoder.h src/read/pack/frames.c \
	src/read/pack/frames.h src/read/pack/reader.c src/read/pack/reader.h \
	src/read/pack/summaries.c src/read/pack/summaries.h \
	src/read/perf/kernel.c src/read/perf/kernel.h src/read/perf/machine.c \
	src/read/perf/machine.h src/read/perf/reader.c src/read/perf/reader.h \
	src/read/perf/recording.c src/read/perf/recording.h src/read/perf/replay.c \
	src/read/perf/replay.h src/read/perf/resolver.c src/read/perf/resolver.h \
	src/read/perf/sample.c src/read/perf/sample.h src/read/perf/stack.c \
	src/read/perf/stack.h src/read/perf/stream.c src/read/perf/stream.h \
	src/read/perf/tracing.c src/read/perf/tracing.h \
	src/read/report/columns.c src/read/report/columns.h src/read/report/graph.c \
	src/read/report/graph.h src/read/report/heading.c src/read/report/heading.h \
	src/read/report/infer.c src/read/report/infer.h src/read/report/joined.c \
	src/read/report/paths.c src/read/report/paths.h src/read/report/report.c \
	src/read/report/report.h src/read/report/section.h \
	src/read/script/patterns.c src/read/script/patterns.h src/read/script/quick.c \
	src/read/script/quick.h src/read/script/sample.c src/read/script/sample.h \
	src/read/script/script.c src/read/script/script.h src/read/script/shape.c \
	src/read/script/shape.h src/read/script/sideband.c src/read/script/sideband.h \
	src/read/script/stack.c src/read/script/stack.h src/read/script/syntax.c \
	src/read/script/syntax.h \
	src/read/text/blocks.c src/read/text/blocks.h src/read/text/cleanup.c \
	src/read/text/cleanup.h src/read/text/known.c src/read/text/known.h \
	src/read/text/line_hash.c src/read/text/line_hash.h src/read/text/lines.c \
	src/read/text/lines.h src/read/text/marks.c src/read/text/marks.h src/read/text/reader.c \
	src/read/text/reader.h src/read/text/sections.c src/read/text/sections.h \
	src/read/text/unwrap.c src/read/text/unwrap.h \
	src/view/annotate.c src/view/arrows.c src/view/arrows.h src/view/calls.c \
	src/view/calls.h src/view/catalog.c src/view/catalog.h src/view/change.c \
	src/view/change.h src/view/code.c src/view/code.h src/view/command.c src/view/command.h \
	src/view/flame.c src/view/folded.c src/view/format.c src/view/format.h src/view/hosts.c \
	src/view/info.c src/view/latency.c src/view/layout.c src/view/layout.h src/view/lines.c \
	src/view/notes.c src/view/notes.h src/view/overhead.c src/view/overhead.h \
	src/view/rows.c src/view/rows.h src/view/samples.c src/view/spec.c src/view/spec.h \
	src/view/table.c src/view/table.h src/view/timeline.c src/view/timeline.h \
	src/view/tree.c src/view/views.h \
	src/view/findings/contrast.c src/view/findings/cost.c src/view/findings/detail.c \
	src/view/findings/finding.c src/view/findings/finding.h src/view/findings/findings.c \
	src/view/findings/rules.h src/view/findings/trust.c

tprof_SOURCES = \
	src/cli/about.c src/cli/about.h src/cli/options.c src/cli/options.h src/cli/run.c \
	src/cli/run.h src/cli/settings.c src/cli/settings.h \
	src/main.c \
	ui/actions/actions.h ui/actions/filter.c ui/actions/measure.c ui/actions/move.c \
	ui/actions/navigate.c ui/actions/share.c \
	ui/canvas.c ui/canvas.h ui/chrome.c ui/chrome.h ui/explorer.c ui/explorer.h ui/flame.c \
	ui/flame.h ui/grid.c ui/grid.h ui/keymap.c ui/keymap.h ui/mouse.c ui/mouse.h ui/pane.c \
	ui/pane.h ui/prompt.c ui/prompt.h ui/scene.c ui/scene.h ui/state.c ui/state.h \
	ui/terminal.c ui/terminal.h ui/theme.c ui/theme.h

BUILT_SOURCES = patterns.inc terminals.inc
CLEANFILES = $(BUILT_SOURCES) $(EXTRA_PROGRAMS)

patterns.inc: data/patterns.txt
	$(AM_V_GEN)$(SED) -e '/^#/d' -e '/^$$/d' -e 's/[\\"]/\\&/g' -e 's/.*/"&",/' \
		$(srcdir)/data/patterns.txt > $@

# Descriptions of the common terminals, for machines that have none.
terminals.inc:
	$(AM_V_GEN)for name in xterm xterm-256color screen screen-256color linux vt100; do \
		infocmp -0 -q -Q2 $$name 2>/dev/null | $(SED) -n "s/.*\(b64:.*\)/{\"$$name\", \"\1\"},/p"; \
	done > $@

if HAVE_PROTOBUF
nodist_libtprof_a_SOURCES = pprof.pb-c.c pprof.pb-c.h
BUILT_SOURCES += pprof.pb-c.h pprof.pb-c.c
pprof.pb-c.c: pprof.pb-c.h
pprof.pb-c.h: src/model/pprof.proto
	$(AM_V_GEN)$(PROTOC) --proto_path=$(srcdir)/src/model --c_out=. pprof.proto
endif

dist_man_MANS = doc/tprof.1
dist_doc_DATA = README doc/architecture.md doc/fleet.md doc/formats.md doc/install.md \
	doc/pack-format.md doc/performance.md doc/triage.md
demodir = $(pkgdatadir)/demo
dist_demo_DATA = data/demo/captures/checksum-listing.txt data/demo/captures/orders.txt \
	data/demo/captures/price-lines.txt
bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = data/completion/tprof
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = data/completion/_tprof

EXTRA_DIST = bootstrap src/model/pprof.proto data/patterns.txt data/demo/linetimes.py \
	data/demo/orders.c data/demo/record tests/bench tests/cli tests/fuzz/found tests/fuzz/seeds.py \
	tests/generate.py tests/packs tests/programs tests/run.py tests/screen tests/support.py

EXTRA_PROGRAMS = unit-tests fuzzer
unit_tests_SOURCES = \
	tests/unit/unit.c
unit_tests_LDADD = $(LDADD) -lcmocka
fuzzer_SOURCES = tests/fuzz/fuzzer.c
fuzzer_LDFLAGS = -fsanitize=fuzzer

# SUITES picks some: make check SUITES='unit formats'
check-local: tprof unit-tests
	python3 $(srcdir)/tests/run.py . $(SUITES)

# Needs a build with clang and sanitizers, as .ci/run makes in build/fuzz.
FUZZ_OPTIONS = -max_total_time=1200
fuzz: tprof fuzzer
	TPROF=$$PWD/tprof python3 $(srcdir)/tests/fuzz/seeds.py corpus
	./fuzzer -max_len=32768 -timeout=20 -verbosity=0 -print_final_stats=1 $(FUZZ_OPTIONS) corpus

bench: tprof
	python3 -B $(srcdir)/tests/bench/bench.py ./tprof workloads $(SUITES)

.PHONY: bench fuzz
