/**
 * How glibc should serve HAProxy. Another C library, or another CPU, ignores what it lacks. The
 * `malloc` ones act on Debian's 2.6, and not on its later builds, which link jemalloc.
 */
const GLIBC_TUNABLES = [
  // Variables and Lua free many small blocks per request. The default cache holds seven of a size,
  // and the rest are merged again whenever a buffer is freed.
  'glibc.malloc.tcache_count=1024',
  'glibc.malloc.mxfast=0',
  // Keeps a burst's buffers for the next, rather than return their pages and fault them in again.
  'glibc.malloc.trim_threshold=8388608',
  // Backends and servers are spread over tens of MiB, far more than small pages keep in the TLB.
  'glibc.malloc.hugetlb=1',
  // HAProxy copies the whole buffer of each request that it may retry. On AMD's CPUs glibc would use
  // a vector loop for that, which is slower than the CPU's own string copy.
  'glibc.cpu.x86_rep_movsb_threshold=16384',
].join(':');

/** HAProxy's environment. `MALLOC_CONF` asks jemalloc for huge pages, as `hugetlb` does glibc. */
export const ALLOCATOR_SETTINGS = { GLIBC_TUNABLES, MALLOC_CONF: 'thp:always' };
