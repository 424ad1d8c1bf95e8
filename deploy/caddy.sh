#!/bin/sh
# Runs Caddy on the Caddyfile beside this script.
# Caddy takes a final slash for a path, and would answer every other page with nothing.
RETOLD_BASE_URL=$(printf %s "$RETOLD_BASE_URL" | sed 's|/*$||')
export RETOLD_BASE_URL
exec caddy run --adapter caddyfile --config "$(dirname "$0")/Caddyfile"
