#!/usr/bin/env bash
# debian_download.sh FOLDER source|binary PACKAGE [SUITE]
# Downloads a package into FOLDER from the Debian mirror in apt's settings; SUITE defaults to the
# system's. apt runs on private lists, so this needs no root and leaves the system as it was.
set -euo pipefail

folder=$1 kind=$2 package=$3 suite=${4:-}
mkdir -p "$folder/lists/partial" "$folder/cache/archives/partial" "$folder/parts"
cd "$folder"

if [[ $kind == source ]]; then
  list_type=deb-src download=(source --download-only)
else
  list_type=deb download=(download)
fi

# The main archive's entries, whether or not the system has ever run "apt-get update".
# shellcheck disable=SC2016 # apt expands these fields, not the shell.
apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
  'Created-By: Packages' |
  awk -v type="$list_type" -v suite="$suite" '
    $2 ~ /^(bookworm|trixie|stable|oldstable)$/ && $3 == "main" {
      print type, $1, (suite == "" ? $2 : suite), $3
    }' |
  sort -u >sources.list
if [[ ! -s sources.list ]]; then
  echo "apt knows no mirror of Debian 12 or 13" >&2
  exit 1
fi

private=(
  -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o Acquire::Languages=none
)
# Other entries may be out of reach; the download below is what has to succeed.
apt-get -qq "${private[@]}" update || true
apt-get -qq "${private[@]}" "${download[@]}" "$package"
