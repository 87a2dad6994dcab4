#!/bin/sh
# Runs the client scenarios of the official MCP conformance suite against the built program, one at a time, and prints
# the score. With arguments, only those scenarios. The suite is large and needs Node 22, so both go in a scratch folder.
set -eu
cd "$(dirname "$0")/../.."
sh .ci/ready
kit=${TMPDIR:-/tmp}/icode-conformance
[ -d "$kit/node_modules" ] || npm install --prefix "$kit" --no-audit --no-fund @modelcontextprotocol/conformance@0.1.16 node@22
suite() { "$kit/node_modules/node/bin/node" "$kit/node_modules/@modelcontextprotocol/conformance/dist/index.js" "$@"; }

[ $# -gt 0 ] || set -- $(suite list --client | awk '$1 == "-" { print $2 }')
passed=0
for scenario; do
  log=$kit/$(echo "$scenario" | tr / -).log
  if suite client --scenario "$scenario" --timeout 60000 --command "node --import tsx test/mcp/conformance-client.ts" >"$log" 2>&1; then
    passed=$((passed + 1))
    echo "pass  $scenario"
  else
    echo "FAIL  $scenario ($log)"
  fi
done
echo "$passed of $# scenarios passed."
