.PHONY: annotations-page cases

annotations-page: packages
	tsx packages/parser/test/nginx/write-page.ts

cases:
	UPDATE=1 $(MAKE) test T=packages/parser/test/cases
