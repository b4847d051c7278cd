# shellcheck shell=bash
# Ways to get a program, for set-up scripts to source from the project's root.

TOOLS=$PWD/.tools
PATH=$TOOLS/bin:$PATH:/usr/sbin
mkdir -p "$TOOLS/bin"

say() { echo "setup: $*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# from_conda PACKAGE[=VERSION] PROGRAM...
from_conda() {
  local package=$1 prefix=$TOOLS/conda/${1%%=*} program conda
  for program in "${@:2}"; do
    have "$program" && continue
    if [[ -x ${KUBEBUILDER_ASSETS:-/nonexistent}/$program ]]; then
      ln -sf "$KUBEBUILDER_ASSETS/$program" "$TOOLS/bin/"
      continue
    fi
    if [[ ! -x $prefix/bin/$program ]]; then
      conda=$(command -v micromamba mamba conda | head -n 1) ||
        die "$program is missing. Put it on PATH, or install micromamba (https://mamba.readthedocs.io)" \
          "and run: micromamba create -p $prefix -c conda-forge $package"
      say "installing $package"
      "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$package" >/dev/null
    fi
    # Only this program is linked: a conda bin folder would shadow system tools.
    ln -sf "$prefix/bin/$program" "$TOOLS/bin/"
  done
}

# from_apt PROGRAM:PACKAGE...
from_apt() {
  local pair missing=() sudo=()
  for pair; do have "${pair%%:*}" || missing+=("${pair#*:}"); done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo --non-interactive)
  say "installing ${missing[*]}"
  { have apt-get && "${sudo[@]}" apt-get update -qq &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}" >/dev/null; } ||
    die "cannot install ${missing[*]}. Run: sudo apt-get install ${missing[*]}"
}

# Prints the folder that holds the Node.js version of the image, from conda-forge. Not from_conda:
# the host's own node must neither count as this one nor be shadowed by it.
image_node() {
  local version prefix
  version=$(sed -n 's/^ARG BASE=node:\([0-9.]*\)-.*/\1/p' Dockerfile)
  prefix=$TOOLS/conda/nodejs-$version
  [[ -x $prefix/bin/node ]] || "$(command -v micromamba mamba conda | head -n 1)" create --yes --quiet \
    --prefix "$prefix" --override-channels -c conda-forge "nodejs=$version" >/dev/null || return
  echo "$prefix"
}
