#!/bin/sh
# Makes docs/explorer.png from the real binary. Needs tmux.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'tmux -S "$work/tmux" kill-server; rm -r "$work"' EXIT

go build -o "$work/gatewalk" .
tmux -S "$work/tmux" -f /dev/null -u new-session -d -x 100 -y 26 "COLORTERM=truecolor '$work/gatewalk' --demo"
sleep 4 # The walk is animated.
tmux -S "$work/tmux" capture-pane -p -e >"$work/screen"
go run github.com/charmbracelet/freeze@v0.2.2 --language ansi --padding 16 --border.radius 6 --output docs/explorer.png <"$work/screen"
