#!/usr/bin/env bash
# Unpacks a Debian suite's program as DIRECTORY/NAME, with that suite's own libraries, so that it runs
# on any Debian. NAME is also its package's. Installs nothing and leaves the machine's apt settings alone.
# Usage: unpack-debian.sh SUITE NAME DIRECTORY. DEBIAN_MIRROR overrides the machine's own mirror.
set -euo pipefail
suite=$1 name=$2 target=$3

# shellcheck disable=SC2016 # apt fills the field in.
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$')}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial cache/archives/partial no-sources
touch status
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/no-sources"
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::Status=$PWD/status" -o "Dir::Cache=$PWD/cache"
  -o Acquire::Languages=none -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update --error-on=any
# With an empty status file, apt names everything that the package depends on. Only libraries are kept.
mapfile -t libraries < <("${apt[@]}" install --simulate --no-install-recommends "$name" |
  awk '$1 == "Inst" && $2 ~ /^(lib|zlib)/ { print $2 }')
"${apt[@]}" download "$name" "${libraries[@]}"

rm -rf "$target"
mkdir -p "$target"
for package in *.deb; do dpkg-deb --extract "$package" "$target/root"; done
program=$(find "$target/root/usr" -maxdepth 2 -type f -path "*bin/$name")
loader=$(find "$target/root" -type f -name 'ld-linux*.so*')
search=$(find "$target/root" -maxdepth 3 -type d -name '*-linux-gnu*' -printf '%p:')
patchelf --set-interpreter "$loader" --force-rpath --set-rpath "${search%:}" "$program"
"$loader" --list "$program" >/dev/null
ln -s "${program#"$target"/}" "$target/$name"
