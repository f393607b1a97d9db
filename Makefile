.PHONY: test race lint install example accuracy bench dist fuzz

test:
	go test -timeout 30m ./...

# The packages that run the scanners and the phases on several cores within the test's own process.
# The other tests mostly wait for a broker, a browser or the command, so the detector would only slow them.
race:
	go test -race -timeout 30m ./internal/... ./test/parity ./test/scanner

# Needs golangci-lint, Biome, actionlint and ShellCheck; .ci/run shows how to get them.
lint:
	go vet ./...
	go -C examples/shop vet ./...
	golangci-lint run
	cd examples/shop && golangci-lint run
	biome ci --error-on-warnings site internal/render/preview test/npm/parse-asyncapi.mjs
	test/npm/node_modules/.bin/tsc --project site
	actionlint examples/ci/github/*.yml .github/workflows/*.yml
	shellcheck ci/*.sh tools/dist/try.sh

install:
	go install -ldflags "-X main.release=$(VERSION)" ./cmd/evcatalog

example:
	go run ./cmd/evcatalog build examples/shop -o _site

# make accuracy LABELS=folder CHECKOUTS=folder
accuracy:
	@go run ./tools/accuracy $(LABELS) $(CHECKOUTS)

# make bench FLAGS="-modules -tables -events 200,2000"
bench:
	@go run ./tools/bench $(FLAGS)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 windows/amd64 $(if $(filter Darwin,$(shell uname -s)),darwin/amd64 darwin/arm64)

# make dist VERSION=v1.2.0. Needs zig.
dist:
	go run ./tools/dist -version $(VERSION) $(PLATFORMS)
	tools/dist/try.sh $(VERSION)

# Runs each fuzz target in turn. What it finds goes to testdata/fuzz, where make test runs it from then on.
FUZZTIME ?= 30s
fuzz:
	@grep -rEo --include='*_test.go' '^func Fuzz\w+' cmd internal test | while IFS=': ' read -r file _ target; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
	done
