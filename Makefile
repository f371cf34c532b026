# `make run` and `make test` install whatever they lack, and say so first.

TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hearth-dev
export PATH := $(TOOLS)/go/bin:$(PATH)

# The tag announces the Gio patches that go.work brings in.
TAGS := -tags patched
# Through env, since make before 4.4 looks commands up in its own PATH.
GO := env go
LINT_VERSION := v2.15.0
LINT := $(TOOLS)/lint-$(LINT_VERSION)/golangci-lint

ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint
PREFIX := /usr/local

# Without these, clang stamps the program with the version of the Mac that builds it. packaging/Info.plist names the same one.
ifeq ($(shell uname -s),Darwin)
export CGO_CFLAGS := $(or $(CGO_CFLAGS),-O2 -g) -mmacosx-version-min=12.0
export CGO_LDFLAGS := $(CGO_LDFLAGS) -mmacosx-version-min=12.0
endif

.PHONY: run build install uninstall dist notices test test-tools fuzz lint typecheck cross bench soak eval toolchain clean

run: build
	bin/hearth $(ARGS)

build: toolchain
	$(GO) build $(TAGS) $(BUILDFLAGS) -o bin/hearth ./cmd/hearth

install: BUILDFLAGS := -ldflags '-s -w'
# -trimpath compiles everything anew, which only a package is worth.
dist: BUILDFLAGS := -trimpath -ldflags '-s -w'

install: build notices
	@scripts/install.sh install "$(PREFIX)" "$(DESTDIR)"

uninstall:
	@scripts/install.sh uninstall "$(PREFIX)" "$(DESTDIR)"

# A build goes on without the Nerd Font symbols, but a package must have them.
dist: build notices
	@test -f assets/symbols/*.ttf
	@scripts/packages.sh dist
	@scripts/dist.sh

notices: toolchain
	@mkdir -p bin
	@scripts/notices.sh >bin/NOTICES

# These packages share state between goroutines, so their tests run under the race detector.
CONCURRENT := ^hearth/(store|sessions(/.*)?|inference/(gateway|mcp|internal/sidecar)|agentcore/(agent|swarm|schedule)|gui/internal/future)$$
# The linter runs vet.
GO_TEST := $(GO) test $(TAGS) -vet=off -timeout 20m $(TESTFLAGS)

test: test-tools
	$(GO_TEST) $$($(GO) list $(TAGS) ./... | grep -vE '$(CONCURRENT)')
	$(GO_TEST) -race $$($(GO) list $(TAGS) ./... | grep -E '$(CONCURRENT)')

test-tools: toolchain
	@scripts/packages.sh test
	@scripts/llama-server.sh
	@scripts/test-model.sh
	@scripts/mcp-servers.sh

# Runs every fuzz target in turn. What one finds is written to its package's testdata, and is a test from then on.
FUZZTIME := 3m
fuzz: toolchain
	git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		$(GO) test $(TAGS) -vet=off -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit; \
	done

lint: notices
	@test -x $(LINT) || GOBIN=$(dir $(LINT)) $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	$(LINT) run --build-tags patched,soak,powershell ./...
	@test -x $(ACTIONLINT) || GOBIN=$(dir $(ACTIONLINT)) $(GO) install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
	$(ACTIONLINT) .github/workflows/*.yml

# The source also builds against Gio as it is published.
typecheck: toolchain
	GOWORK=off $(GO) build ./...

# Checks the types of the code for the other systems. Compiling it would take minutes, and for macOS its own C compiler.
cross: toolchain
	$(GO) run ./internal/typecheck windows $(TAGS) ./...
	$(GO) run ./internal/typecheck darwin $(TAGS) ./...

bench: toolchain
	$(GO) test $(TAGS) -p 1 -run '^$$' -bench . ./vt ./gui/internal/termview ./inference/mask ./agentcore/chat ./agentcore/render/richtext ./agentcore/render/figure ./gui/internal/chatview ./gui/internal/markdown ./gui/internal/codeedit
	@scripts/packages.sh test
	@scripts/packages.sh peers
	$(GO) test $(TAGS) -run '^$$' -bench Wayland -benchtime 1x ./gui
	@scripts/llama-server.sh
	@scripts/test-model.sh
	$(GO) test $(TAGS) -run '^$$' -bench . -benchtime 20x ./inference/gateway
	$(GO) test $(TAGS) -run '^$$' -bench Prompt -benchtime 100x ./sessions
	$(GO) test $(TAGS) -run '^$$' -bench Turn200 -benchtime 50x ./agentcore/agent
	$(GO) test $(TAGS) -run '^$$' -bench 'FollowUp|ColdStart' -benchtime 3x ./agentcore/agent

# An hour of a busy window; see docs/performance.md.
soak: toolchain
	@scripts/packages.sh test
	$(GO) test -tags patched,soak -timeout 80m -run TestSoak -v ./gui

# See docs/evaluation.md. For example: make eval ARGS='-profile laptop -half tuning -v'
eval: toolchain
	@scripts/packages.sh test
	$(GO) run ./agentcore/internal/eval $(ARGS)

toolchain:
	@scripts/packages.sh build
	@scripts/go.sh
	@scripts/patch-deps.sh
	@scripts/symbols-font.sh || true

clean:
	rm -rf bin dist assets/symbols/*.ttf .build go.work go.work.sum
