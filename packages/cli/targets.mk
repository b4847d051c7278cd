.PHONY: schemas

# After a change to a CRD, or to the version of Kubernetes or the Gateway API.
schemas: packages tools
	@scripts/isolated.sh node --import tsx packages/cli/scripts/generate-schemas.ts
