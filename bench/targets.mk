.PHONY: bench

# B picks scenarios and sizes: make bench B='new-route --routes 100,1000 --kinds Ingress'.
B ?=

bench: build tools
	@scripts/setup.sh bench
	@scripts/isolated.sh node --import tsx bench/src/main.ts $(B)
