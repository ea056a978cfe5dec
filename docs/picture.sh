#!/bin/sh
# Records docs/explorer.svg from the real binary. Needs tmux.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'terminal kill-server; rm -r "$work"' EXIT

terminal() { tmux -S "$work/tmux" -f /dev/null -u "$@"; }

# frame SECONDS [KEY...] presses the keys, and keeps the screen for that long.
frame() {
	seconds=$1
	shift
	[ $# = 0 ] || terminal send-keys "$@"
	sleep 1.2 # The app's own animation must end, so that every recording is the same.
	terminal capture-pane -p -e -N
	printf '\f%s\n' "$seconds"
}

go build -o "$work/gatewalk" .
terminal new-session -d -x 92 -y 23 "COLORTERM=truecolor COLORFGBG='15;0' '$work/gatewalk' --demo"
sleep 1
{
	frame 2.5
	# Take each piece through the gates.
	for _ in $(seq 10); do frame 0.5 S-Right; done
	frame 1.2 S-Right
	frame 2.5 S-Right
	# Select the rule that wins, and switch it off.
	frame 2 Down
	frame 3 Space
	frame 1.5 Space
} >"$work/frames"
go run ./internal/dev/picture <"$work/frames" >docs/explorer.svg
