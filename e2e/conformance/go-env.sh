# shellcheck shell=bash
# The suite waits on the cluster, not on its own code, so compile it as quickly as Go can.
export CGO_ENABLED=0 GOFLAGS="'-gcflags=all=-N -l -dwarf=false' '-ldflags=-s -w' -buildvcs=false"
