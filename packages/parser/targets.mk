.PHONY: generate

generate: packages
	@scripts/setup.sh gateway-api
	tsx scripts/generate-gateway-types.ts
