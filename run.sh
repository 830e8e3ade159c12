#!/usr/bin/env bash
# Installs missing packages, builds the server and runs it in the current folder.
# Usage: ./run.sh [FILE] [--name value ...]
set -euo pipefail
# shellcheck source=configs/scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/configs/scripts/setup.sh"

build release </dev/null
exec "$project/build/release/strandkv-server" "$@"
