#!/bin/sh
# Runs `tableside serve` with the given flags, but only with the settings whose defaults would
# harm a public server. The Procfile cannot check them itself, since Dokku gives it no shell.
set -eu

if [ -z "${DATABASE_URL:-}" ]; then
  : "${DATA_DIR:?set it to a folder on a disk that lasts, or set DATABASE_URL}"
fi
: "${APP_URL:?set it to the address that players open}"
: "${TRUSTED_PROXIES:?set it to the networks of your proxies, or to none}"

exec tableside serve "$@"
