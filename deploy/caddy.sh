#!/bin/sh
# Runs Caddy on the Caddyfile beside this script.
# Caddy gets the host alone. With a path, or a final slash, it would answer every other page with nothing.
RETOLD_BASE_URL=$(printf %s "$RETOLD_BASE_URL" | cut -d / -f 1-3)
export RETOLD_BASE_URL
exec caddy run --adapter caddyfile --config "$(dirname "$0")/Caddyfile"
