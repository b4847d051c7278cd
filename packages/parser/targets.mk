.PHONY: annotations-page

annotations-page: packages
	tsx packages/parser/test/nginx/write-page.ts
