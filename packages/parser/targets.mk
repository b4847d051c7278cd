.PHONY: generate annotations-page

generate: packages
	@scripts/setup.sh gateway-api
	tsx scripts/generate-gateway-types.ts

annotations-page: packages
	tsx packages/parser/test/nginx/write-page.ts
