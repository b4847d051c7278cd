.PHONY: demo dev chaos fuzz storm

demo: build tools
	@scripts/isolated.sh node --import tsx envtest/src/demo/tour.ts

dev: build tools
	@node --import tsx envtest/src/demo/dev.ts

# make chaos SEED=7 FAULTS=200 FUZZ=5. Without a SEED, each run tries a new one.
CHAOS_SEED := $(or $(SEED),$(shell echo $$RANDOM))
FAULTS ?= 1000
FUZZ ?= 20
FUZZERS := packages/proxy/test/agent/admin-fuzz packages/proxy/test/state/ packages/parser/test/nginx/fuzz

chaos: fuzz storm

fuzz: build tools
	@echo "Fuzzing $(FUZZ) times as long as make test, with the seed $(CHAOS_SEED)"
	@SEED=$(CHAOS_SEED) FUZZ=$(FUZZ) scripts/isolated.sh $(JEST) --maxWorkers 2 --testTimeout 3600000 $(FUZZERS)

storm: build tools
	@scripts/isolated.sh node --import tsx envtest/src/chaos/main.ts $(CHAOS_SEED) $(FAULTS)
