#!/usr/bin/env bash
# Writes to standard output an image archive that holds one of this machine's programs and the
# libraries it needs:  program.sh TAG[,TAG...] PROGRAM [ARG...]
# It runs as root, or as the user whose number is in IMAGE_USER.
set -euo pipefail

tags=$1
program=$(realpath "$(command -v "$2")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

json_list() { printf '"%s"\n' "$@" | paste -sd,; }

mkdir -p root/{bin,lib}
cp "$program" root/bin/
# ldd fails on a static program, which needs nothing. The loader is the one line with no arrow.
{ ldd "$program" 2>/dev/null || true; } | while read -r name arrow path _; do
  if [[ $arrow == '=>' ]]; then
    cp "$path" "root/lib/$name"
  elif [[ $name == /* ]]; then
    cp --parents "$name" root
  fi
done
tar -C root -cf layer.tar .

cat >config.json <<END
{"os": "linux", "architecture": "$(dpkg --print-architecture)",
 "config": {"User": "${IMAGE_USER:-}", "Entrypoint": [$(json_list "/bin/${program##*/}" "${@:3}")]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum layer.tar | cut -d' ' -f1)"]}}
END
IFS=, read -ra names <<<"$tags"
echo "[{\"Config\": \"config.json\", \"RepoTags\": [$(json_list "${names[@]}")], \"Layers\": [\"layer.tar\"]}]" >manifest.json
tar -c manifest.json config.json layer.tar
