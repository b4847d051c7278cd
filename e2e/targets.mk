.PHONY: image e2e e2e-package e2e-cluster e2e-acme e2e-traces e2e-upgrade conformance conformance-suite

image:
	@e2e/setup.sh builder
	@e2e/images/holdfast.sh .tools/e2e/holdfast.tar

# The image is built while the package is tested. Both install things, so that is done first.
e2e: packages tools
	@e2e/setup.sh builder node prometheus
	@$(MAKE) --no-print-directory --jobs 2 image e2e-package
	@$(MAKE) --no-print-directory e2e-cluster

# The chart and the npm package. These need the package registry, but no cluster.
e2e-package: packages tools
	@e2e/setup.sh clients prometheus
	@$(JEST) --verbose 'e2e/test/[^/]*$$'

e2e-cluster: build
	@scripts/setup.sh gateway-api http3-client
	@e2e/setup.sh prometheus
	@e2e/with-cluster.sh $(JEST) --runInBand --verbose $(or $(T),e2e/test/cluster)

# Not part of `e2e`, since compiling cert-manager takes minutes. T is for jest: T='-t Gateway'
e2e-acme: packages
	@e2e/setup.sh acme
	@e2e/acme/build.sh
	@e2e/with-cluster.sh $(JEST) --runInBand --verbose e2e/test/acme $(T)

# Not part of `e2e` either, for the same reason. It needs no node.
e2e-traces: build tools
	@bash -c 'source e2e/conformance/go-env.sh && go -C e2e/traces build -o "$$PWD/.tools/e2e/collector" .'
	@scripts/isolated.sh $(JEST) e2e/test/traces

# Nor is this, which builds a second image.
e2e-upgrade: packages
	@scripts/setup.sh gateway-api
	@e2e/setup.sh builder
	@e2e/images/released.sh .tools/e2e/released
	@e2e/with-cluster.sh $(JEST) --runInBand --verbose e2e/test/upgrade

# T is `core`, or the names of tests: make conformance T=HTTPRouteWeight,TLSRouteSimpleSameNamespace
conformance: conformance-suite
	@e2e/with-cluster.sh e2e/conformance/run.sh $(T)

conformance-suite:
	@e2e/setup.sh conformance
	@e2e/conformance/build.sh
