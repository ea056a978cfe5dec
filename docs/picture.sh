#!/bin/sh
# Makes docs/explorer.svg from the real binary. Needs tmux.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'tmux -S "$work/tmux" kill-server; rm -r "$work"' EXIT

go build -o "$work/gatewalk" .
tmux -S "$work/tmux" -f /dev/null -u new-session -d -x 100 -y 26 "COLORTERM=truecolor '$work/gatewalk' --demo"
sleep 4 # The walk is animated.
tmux -S "$work/tmux" capture-pane -p -e -N | go run ./internal/dev/picture >docs/explorer.svg
