.PHONY: demo dev

demo: build tools
	@scripts/isolated.sh node --import tsx envtest/src/demo/tour.ts

dev: build tools
	@node --import tsx envtest/src/demo/dev.ts
