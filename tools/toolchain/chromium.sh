#!/usr/bin/env bash
# Makes sure that `chromium` is on the PATH, for the browser tests. conda-forge has none, so it comes from the system.
set -euo pipefail
command -v chromium >/dev/null && exit

as_root=()
((EUID == 0)) || as_root=(sudo --non-interactive)
if ! { "${as_root[@]}" apt-get update -qq &&
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium; } >&2; then
  echo "The browser tests need Chromium. Install it, or link your Chrome into the PATH as chromium." >&2
  exit 1
fi
