# One image for the manager and the proxies. BASE is any Debian 13 with Node.js and npm;
# `make image` makes one where no registry can be reached.
# The version is pinned: Node.js 24.17 and 24.18 refuse the certificate of an API server with an IPv6 address.
ARG BASE=node:24.16.0-trixie-slim

FROM ${BASE} AS build
# The bundle hides its libraries from a scanner, so the image's SBOM also covers this stage's lockfile.
ARG BUILDKIT_SBOM_SCAN_STAGE=true
WORKDIR /src
ENV CI=true
COPY package.json ./
RUN npm install --global --silent "$(node -p 'require("./package.json").packageManager')" \
 && rm -rf ~/.npm
COPY . .
# Packages stay in a cache instead of a layer, so a new lockfile fetches only what it adds.
RUN --mount=type=cache,target=/src/node_modules,sharing=locked \
    pnpm install --frozen-lockfile --ignore-scripts --store-dir node_modules/.store \
 && node_modules/.bin/tsx scripts/build.ts

FROM ${BASE}
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends haproxy libjemalloc2 ca-certificates \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && install -d -o 65532 -g 65532 /var/lib/holdfast \
 && ln -s ../lib/holdfast/dist/holdfast.js /usr/local/bin/holdfast
COPY image/holdfast-proxy-pod.sh /usr/local/bin/holdfast-proxy-pod
COPY package.json LICENSE /usr/local/lib/holdfast/
COPY --from=build /src/dist /usr/local/lib/holdfast/dist
ENV NODE_ENV=production
# glibc would keep much of the memory that Node frees after a start. jemalloc's thread gives it back,
# which it cannot do with huge pages. HAProxy gets an environment of its own from the agent.
ENV LD_PRELOAD=libjemalloc.so.2
ENV MALLOC_CONF=background_thread:true,dirty_decay_ms:5000,narenas:1,thp:never
USER 65532:65532
ENTRYPOINT ["holdfast"]
CMD ["--help"]
