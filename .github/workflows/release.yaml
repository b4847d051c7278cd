# A tag such as v0.2.0 runs CI, and then publishes the image and the chart of that version.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # for the release and its files
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - uses: azure/setup-helm@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3

      - name: Package the chart
        run: |
          registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}
          printf '%s\n' "REGISTRY=$registry" "VERSION=${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
          scripts/package-chart.sh "${GITHUB_REF_NAME#v}" "$registry/holdfast" "$RUNNER_TEMP"

      - name: Log in
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"

      - name: Publish the image, with an SBOM for each architecture
        uses: docker/build-push-action@v6
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          sbom: true
          provenance: mode=max
          tags: ${{ env.REGISTRY }}/holdfast:${{ env.VERSION }}
          labels: |
            org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
            org.opencontainers.image.revision=${{ github.sha }}
            org.opencontainers.image.version=${{ env.VERSION }}

      # Last, so that no published chart names an image that is missing.
      - name: Publish the chart and the release
        run: |
          chart=$RUNNER_TEMP/holdfast-$VERSION.tgz
          sbom=$RUNNER_TEMP/holdfast-$VERSION.sbom.json
          docker buildx imagetools inspect "$REGISTRY/holdfast:$VERSION" --format '{{json .SBOM}}' >"$sbom"
          helm push "$chart" "oci://$REGISTRY/charts"
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md "$chart" "$sbom"
