// Runs cert-manager's HTTP-01 solver, with the flags that the controller gives its pods.
package main

import (
	"flag"
	"log"

	"github.com/cert-manager/cert-manager/pkg/issuer/acme/http/solver"
	"k8s.io/klog/v2"
)

func main() {
	var server solver.HTTP01Solver
	flag.IntVar(&server.ListenPort, "listen-port", 8089, "the port to listen on")
	flag.StringVar(&server.Domain, "domain", "", "the host that is being validated")
	flag.StringVar(&server.Token, "token", "", "the last segment of the challenge's path")
	flag.StringVar(&server.Key, "key", "", "the answer to the challenge")
	flag.Parse()
	log.Fatal(server.Listen(klog.Background()))
}
