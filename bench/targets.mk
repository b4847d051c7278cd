.PHONY: bench

# B picks scenarios and sizes: make bench B='new-route --routes 100,1000 --kinds Ingress'.
B ?=

# Holds the image's Node.js, and a newer etcd than conda-forge's: with that one, the API server cannot
# answer a consistent list from its cache.
BENCH_BIN := $(CURDIR)/.tools/bench

# It builds with that Node.js too, since the saved bytecode suits only one version.
bench: packages tools
	@scripts/setup.sh bench
	@CGO_ENABLED=0 go -C bench/etcd build -o $(BENCH_BIN)/etcd go.etcd.io/etcd/server/v3
	@PATH=$(BENCH_BIN):$$PATH tsx scripts/build.ts
	@PATH=$(BENCH_BIN):$$PATH scripts/isolated.sh node --import tsx bench/src/main.ts $(B)
