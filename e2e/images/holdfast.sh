#!/usr/bin/env bash
# Builds the Dockerfile with no daemon and no image registry:  holdfast.sh ARCHIVE [SOURCE_FOLDER]
# Prints the image's name, whose tag changes with its content.
set -euo pipefail
cd "$(dirname "$0")/../.."

# buildah leaves a mount behind in its storage; in a mount namespace that goes when we do.
[[ ${1:-} == --inside ]] || exec unshare --mount e2e/images/holdfast.sh --inside "$@"
readonly ARCHIVE=$2 SOURCE=${3:-.} STORE=$PWD/.tools/e2e/buildah LOG=.tools/e2e/build.log
export BUILDAH_ISOLATION=chroot TMPDIR=$STORE/tmp # where cache mounts are kept
mkdir -p "$TMPDIR"

buildah() { command buildah --root "$STORE/root" --runroot "$STORE/run" --storage-driver overlay "$@"; }

root_archive=$(e2e/images/base.sh)
base=localhost/$(basename "$root_archive" .tar):local
if ! buildah inspect --type image "$base" >/dev/null 2>&1; then
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$root_archive" /
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm "$container" "$base" >/dev/null
fi

if ! buildah build --layers --pull-never --build-arg "BASE=$base" --iidfile "$STORE/id" "$SOURCE" >"$LOG" 2>&1; then
  cat "$LOG" >&2
  exit 1
fi
id=$(sed s/^sha256:// "$STORE/id")
image=localhost/holdfast:dev-${id:0:10}
rm -f "$ARCHIVE"
buildah push --quiet "$id" "docker-archive:$ARCHIVE:$image"
echo "image: built in ${SECONDS}s" >&2
echo "$image"
