// Summary reads `go test -json` of a conformance run, shows progress on standard error and prints
// each profile's counts as Markdown. The suite's own report cannot give them: it records a parallel
// test as passed before the test has run.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"sigs.k8s.io/gateway-api/conformance/tests"
	"sigs.k8s.io/gateway-api/conformance/utils/suite"
)

const shownLines = 25

var profiles = []suite.ConformanceProfile{
	suite.GatewayHTTPConformanceProfile,
	suite.GatewayGRPCConformanceProfile,
	suite.GatewayTLSConformanceProfile,
	suite.GatewayTCPConformanceProfile,
	suite.GatewayUDPConformanceProfile,
}

type event struct {
	Action, Test, Output string
	Elapsed              float64
}

// readResults gives "pass", "fail" or "skip" for each test of the suite that ended.
func readResults(input io.Reader) map[string]string {
	results, output := map[string]string{}, map[string][]string{}
	decoder := json.NewDecoder(input)
	for {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			return results
		} else if err != nil {
			log.Fatalf("reading go test -json: %v", err)
		}
		switch e.Action {
		case "output", "build-output":
			output[e.Test] = append(output[e.Test], e.Output)
		case "pass", "fail", "skip":
			if e.Action == "fail" {
				lines := output[e.Test]
				fmt.Fprint(os.Stderr, strings.Join(lines[max(0, len(lines)-shownLines):], ""))
			}
			if path := strings.Split(e.Test, "/"); len(path) == 2 {
				results[path[1]] = e.Action
				if e.Action != "skip" {
					fmt.Fprintf(os.Stderr, "%s %s (%.1fs)\n", e.Action, path[1], e.Elapsed)
				}
			}
			delete(output, e.Test)
		}
	}
}

// count gives "passed of all" for a profile's core tests, or for its extended ones.
func count(profile suite.ConformanceProfile, core bool, results map[string]string) string {
	features := profile.CoreFeatures.Union(profile.ExtendedFeatures)
	passed, all := 0, 0
	for _, test := range tests.ConformanceTests {
		if features.HasAll(test.Features...) && profile.CoreFeatures.HasAll(test.Features...) == core {
			all++
			if results[test.ShortName] == "pass" {
				passed++
			}
		}
	}
	return fmt.Sprintf("%d of %d", passed, all)
}

func inSomeProfile(test suite.ConformanceTest) bool {
	for _, profile := range profiles {
		if profile.CoreFeatures.Union(profile.ExtendedFeatures).HasAll(test.Features...) {
			return true
		}
	}
	return false
}

func main() {
	results := readResults(os.Stdin)
	if len(results) == 0 {
		log.Fatal("no test of the suite ran")
	}

	fmt.Print("| Profile | Core passed | Extended passed |\n| --- | --- | --- |\n")
	for _, profile := range profiles {
		fmt.Printf("| %s | %s | %s |\n", profile.Name, count(profile, true, results), count(profile, false, results))
	}
	byResult := map[string][]string{}
	for _, test := range tests.ConformanceTests {
		if inSomeProfile(test) {
			result := results[test.ShortName]
			byResult[result] = append(byResult[result], test.ShortName)
		}
	}
	for _, group := range [][2]string{{"fail", "Failed"}, {"skip", "Skipped"}} {
		if names := byResult[group[0]]; len(names) > 0 {
			fmt.Printf("\n%s: %s\n", group[1], strings.Join(names, ", "))
		}
	}
}
