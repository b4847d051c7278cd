.PHONY: bench

# B picks scenarios and sizes: make bench B='new-route --routes 100,1000 --kinds Ingress'.
B ?=

# conda-forge's etcd is too old for the API server to answer a consistent list from its cache.
BENCH_BIN := $(CURDIR)/.tools/bench

bench: build tools
	@scripts/setup.sh bench
	@CGO_ENABLED=0 go -C bench/etcd build -o $(BENCH_BIN)/etcd go.etcd.io/etcd/server/v3
	@PATH=$(BENCH_BIN):$$PATH scripts/isolated.sh node --import tsx bench/src/main.ts $(B)
