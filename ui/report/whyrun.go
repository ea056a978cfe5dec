package report

import (
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/shell"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// RunHeadline says in a sentence how a run of claude -p went.
func RunHeadline(run *history.Run, width int) []string {
	ended := "The run ended with " + run.Result
	switch run.Result {
	case "":
		ended = "The log ends before the run does"
	case "success":
		ended = "The run reported success"
	}
	refused, link := run.Refused+run.Unlisted, ", and "
	if refused == 0 {
		return layout.Wrap(theme.Good, safe.Line(theme.Mark(rules.Allow)+" "+ended+link+"the log shows no refusal."), width)
	}
	if run.Result == "success" {
		link = ", but "
	}
	count := prose.Count(refused, "call")
	if run.Calls > refused {
		count = strconv.Itoa(refused) + " of its " + prose.Count(run.Calls, "call")
	}
	verb := " were"
	if refused == 1 {
		verb = " was"
	}
	return layout.Wrap(theme.Bad, safe.Line(theme.Mark(rules.Deny)+" "+ended+link+count+verb+" refused."), width)
}

// RunFacts draws what a run announced as it started.
func RunFacts(run *history.Run, width int) []string {
	var lines []string
	add := func(label string, role theme.Role, text string) {
		lines = append(lines, Labelled(label, role, text, width)...)
	}
	if run.Mode != "" {
		add("Mode", theme.Plain, run.Mode.Label())
	}
	if run.Announced {
		lines = append(lines, beside("Tools", layout.Wrap(theme.Plain, layout.OneLine(toolList(run.Tools)), width-labelWidth))...)
	}
	var up, down []string
	for _, server := range run.Servers {
		if server.Connected() {
			up = append(up, server.Name)
		} else {
			down = append(down, server.Name+" ("+server.Status+")")
		}
	}
	add("Servers", theme.Plain, strings.Join(up, ", "))
	if down != nil {
		add("Not up", theme.Warn, "MCP servers that had not started: "+strings.Join(down, ", ")+".")
	}
	switch {
	case run.Unlisted > 0:
		add("Note", theme.Muted, "This log counts refusals that it does not show, as the GitHub Action's does. Give gatewalk the file that the action's execution_file output names.")
	case !run.Announced && run.Calls > 0:
		add("Note", theme.Muted, "The log does not list the tools that were offered.")
	case !run.Announced:
		add("Note", theme.Muted, "A result alone leaves out the mode, the reasons and calls to a missing tool. For those, run claude -p with --output-format stream-json --verbose.")
	}
	return lines
}

// toolList names the built-in tools, and counts those of each server that has many.
func toolList(tools []string) string {
	const many = 4
	perServer := map[string]int{}
	for _, tool := range tools {
		server, _ := rules.SplitMCP(tool)
		perServer[server]++
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		if server, _ := rules.SplitMCP(tool); server != "" && perServer[server] >= many {
			tool = rules.ServerPrefix(server) + " (" + prose.Count(perServer[server], "tool") + ")"
		}
		names[i] = tool
	}
	if len(names) == 0 {
		return "None."
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// DiagnosisLines draws the causes of a run's refusals, and the corrected command line.
func DiagnosisLines(d *replay.Diagnosis, width int) []string {
	var lines []string
	label := "Cause"
	for _, cause := range d.Causes {
		lines, label = append(lines, Labelled(label, theme.Plain, cause, width)...), ""
	}
	c := d.Correction()
	if c.Args == nil {
		return lines
	}
	// The command line is never broken, so that it can be copied.
	label, shown := "Run with", []string{theme.Accent.Paint(safe.Line("claude " + shell.Spell(c.Args...)))}
	if text, place, ok := d.InFile(c); ok {
		label, shown = "Add", []string{theme.Accent.Paint(safe.Line(text)), safe.Line("to " + place)}
	}
	lines = append(lines, beside(label, shown)...)
	note := "Decided again with these flags, every refused call runs."
	if c.Runs < c.Refused {
		note = "Decided again with these flags, " + strconv.Itoa(c.Runs) + " of the " + strconv.Itoa(c.Refused) + " different refused calls would run."
	}
	if c.Hooked {
		note += " A hook, which gatewalk does not run, may still object."
	}
	if c.Guessed {
		note += " Keep the run's other flags: the log does not hold them, but you can give them after --."
	}
	return append(lines, Labelled("", theme.Muted, note, width)...)
}
