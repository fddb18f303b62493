#!/usr/bin/env bash
# Downloads Debian's source tarball of Trilinos into the folder given. apt runs on private lists,
# so this needs no root and leaves the system as it was. The mirror comes from apt's own settings.
set -euo pipefail

folder=$1
mkdir -p "$folder/lists/partial" "$folder/cache/archives/partial" "$folder/parts"
cd "$folder"

# The main archive's entries, whether or not the system has ever run "apt-get update".
# shellcheck disable=SC2016 # apt expands these fields, not the shell.
apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
  'Created-By: Packages' |
  awk '$2 ~ /^(bookworm|trixie|stable|oldstable)$/ && $3 == "main" { print "deb-src", $0 }' |
  sort -u >sources.list
if [[ ! -s sources.list ]]; then
  echo "apt knows no mirror of Debian 12 or 13" >&2
  exit 1
fi

private=(
  -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts"
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache"
)
# Other entries may be out of reach; the download below is what has to succeed.
apt-get -qq "${private[@]}" update || true
apt-get -qq "${private[@]}" source --download-only trilinos
