# Every target installs what it needs; see scripts/setup.sh.
SHELL := bash
# The line of HAProxy to run: 2.6, 3.2, or the image's 3.0.
export HAPROXY ?= 3.0
export PATH := $(CURDIR)/.tools/haproxy/$(HAPROXY):$(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH):/usr/sbin
export NODE_NO_WARNINGS := 1

JEST := node --experimental-vm-modules --max-semi-space-size=64 node_modules/jest/bin/jest.js
# T narrows a run: make test T=packages/parser, or T='envtest -t "failover"'.
T ?=

.PHONY: packages build tools generate test test-haproxies lint lint-code lint-text lint-imports format typecheck

packages:
	@scripts/setup.sh packages

build: packages
	@tsx scripts/build.ts

tools:
	@scripts/setup.sh control-plane haproxy gateway-api

# After a change to the table of kinds, to the schema of one of ours, or to the version of
# Kubernetes or the Gateway API. The last step reads the CRDs that the one before it writes.
generate: packages tools
	tsx scripts/generate-gateway-types.ts
	tsx packages/manager/scripts/generate-chart.ts
	scripts/isolated.sh node --import tsx packages/cli/scripts/generate-schemas.ts

# GOGC spares each API server much of the garbage collection of its start. Tests wait for nearly
# half of their time, so three workers suit two cores.
test: build tools
	@scripts/setup.sh releases services
	@GOGC=400 scripts/isolated.sh $(JEST) --maxWorkers 3 --testSequencer ./scripts/test-order.js $(or $(T),packages/ envtest/ bench/)

# The proxy's tests on the other lines of HAProxy that it supports.
test-haproxies:
	@$(MAKE) --no-print-directory test HAPROXY=2.6 T='$(or $(T),packages/proxy)'
	@$(MAKE) --no-print-directory test HAPROXY=3.2 T='$(or $(T),packages/proxy)'

# ESLint takes longer than the rest together, and uses one core, so they run beside it.
lint: packages
	@$(MAKE) --no-print-directory --jobs 2 --keep-going --output-sync lint-code lint-imports lint-text

lint-code: packages
	eslint --max-warnings 0 .

lint-text: packages
	@scripts/setup.sh linters
	prettier --log-level warn --check .
	git ls-files -z '*.lua' | xargs -0r luacheck --quiet
	git ls-files -z '*.sh' .ci/run | xargs -0r shellcheck --external-sources
	actionlint

# Dead code, then import cycles. knip looks for cycles too, but not through `import type`.
lint-imports: packages
	knip --no-progress
	dpdm --no-progress --no-tree --no-warning --exit-code circular:1 '{packages/*,*}/{src,test,scripts}/**/*.{ts,tsx}'

format: packages
	prettier --log-level warn --write .

typecheck: packages
	tsc -p tsconfig.source.json
	tsc -p packages/web

include $(wildcard */targets.mk packages/*/targets.mk)
