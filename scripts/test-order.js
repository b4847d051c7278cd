// Jest starts the largest files first, but the longest are those that wait on a real API server.
// Starting with those keeps all workers busy to the end.
const isSlow = ({ path }) => /\/envtest\/test\/|\/test\/cluster\//.test(path);

/** @public Jest loads it, as the Makefile asks. */
export default class TestOrder {
  sort(tests) {
    return tests.toSorted((a, b) => isSlow(b) - isSlow(a) || a.path.localeCompare(b.path));
  }

  cacheResults() {
    // The order does not depend on earlier runs.
  }
}
