// Package conformance runs the upstream Gateway API suite against an installed Holdfast.
package conformance

import (
	"io/fs"
	"regexp"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/gateway-api/conformance"
	"sigs.k8s.io/gateway-api/conformance/tests"
)

func TestConformance(t *testing.T) {
	options := conformance.DefaultOptions(t)
	options.ManifestFS = []fs.FS{withoutForwarding(t, conformance.Manifests)}
	runAlone(tests.GatewaySecretInvalidReferenceGrant.ShortName)
	runAlone(tests.GatewaySecretMissingReferenceGrant.ShortName)
	conformance.RunConformanceWithOptions(t, options)
}

// For a test that expects a Secret not to be granted. The suite runs it beside others that grant
// the same Secret to the same namespace, so it would pass only if those ended in time.
func runAlone(name string) {
	for index, test := range tests.ConformanceTests {
		if test.ShortName == name {
			tests.ConformanceTests[index].Parallel = false
		}
	}
}

// The suite's CoreDNS pod, a backend for the UDP tests, forwards to public resolvers. Nothing here
// may reach outside the cluster, so that one line of its Corefile is dropped.
func withoutForwarding(t *testing.T, manifests fs.FS) fs.FS {
	forward := regexp.MustCompile(`(?m)^ +forward \. .*\n`)
	files := fstest.MapFS{}
	err := fs.WalkDir(manifests, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(manifests, path)
		files[path] = &fstest.MapFile{Data: forward.ReplaceAll(content, nil)}
		return err
	})
	if err != nil {
		t.Fatalf("reading the suite's manifests: %v", err)
	}
	return files
}
