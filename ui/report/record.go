package report

import (
	"fmt"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/text/prose"
	"gatewalk/internal/text/safe"
	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// outcomeWords is what became of a call: short enough for a table, and in a sentence.
type outcomeWords struct{ short, long string }

var outcomes = map[history.Outcome]outcomeWords{
	history.Allowed:          {"allowed", "It was allowed"},
	history.Approved:         {"asked, approved", "It prompted, and was approved"},
	history.ApprovedAlways:   {"asked, rule saved", "It prompted, and was approved with a saved rule"},
	history.Declined:         {"asked, declined", "It prompted, and the answer was no"},
	history.RuleDenied:       {"denied by a rule", "A deny rule refused it"},
	history.HookDenied:       {"denied by a hook", "A hook refused it"},
	history.ClassifierDenied: {"classifier denied", "Auto mode's classifier judged it, and refused"},
	history.SandboxBlocked:   {"sandbox blocked", "It ran, and the sandbox blocked it"},
	history.NobodyToAsk:      {"nobody to ask", "Denied: it needed approval, and there was nobody to ask"},
	history.ModeDenied:       {"denied by the mode", "The mode denied it"},
	history.SafetyDenied:     {"denied for safety", "A built-in safety check refused it"},
	history.WorktreeDenied:   {"outside its worktree", "Refused: its session is isolated in a worktree"},
	history.NotOffered:       {"tool not offered", "Refused: the model had not been offered the tool"},
	history.Denied:           {"denied", "Denied; the log does not say by what"},
	history.Failed:           {"never ran", "The client dropped it before any permission check"},
	history.Interrupted:      {"interrupted", "It was interrupted, which is no answer to a prompt"},

	history.SettingDenied: {"outside, blocked", "A setting that blocks paths outside the working directories refused it"},
	history.Pending: {"no result",
		"It has no result: it is running or waiting at a prompt, or the session ended first"},
}

// outcomeOf says as much as a call's log shows, and no more.
func outcomeOf(r history.Record) outcomeWords {
	words := outcomes[r.Outcome]
	switch {
	case r.MaybeInterrupted:
		return outcomeWords{"no, or interrupted",
			"It was declined at a prompt, or interrupted as it ran; this log writes both alike"}
	case r.Waiting:
		return outcomeWords{"waiting at a prompt", "It has no result, and its session is waiting at a prompt"}
	case r.Spared:
		words.long += "; it ran, and the sandbox refused a connection on the side"
	case r.Outage:
		return outcomeWords{"classifier down", "Refused without being judged: auto mode's classifier gave no answer"}
	case r.Outcome == history.Allowed && r.PromptUnclear():
		return outcomeWords{"ran", "It ran; this older log does not show whether it prompted"}
	case r.SkillAborted():
		words.long = "The skill started, and a command that it runs as it loads was refused"
	case r.Outcome == history.RuleDenied && r.Scope == rules.CLI:
		words.long = "A deny rule on the command line refused it"
	case r.Outcome == history.RuleDenied && r.Scope != "":
		words.long = "A deny rule in the " + string(r.Scope) + " settings refused it"
	}
	return words
}

// OutcomeWords says what became of a call, short enough for a table.
func OutcomeWords(r history.Record) string { return outcomeOf(r).short }

// OutcomeMark is the sign of what became of a call, one cell wide, and its colour.
func OutcomeMark(r history.Record) (string, theme.Role) {
	verdict := r.Outcome.Verdict()
	if r.Waiting {
		verdict = rules.Ask
	} else if r.Outcome.Refused() && r.Outcome != history.NotOffered {
		verdict = rules.Deny
	}
	return theme.Mark(verdict), theme.Of(verdict)
}

// circumstances lists what else the log says about a call.
func circumstances(r history.Record) string {
	var parts []string
	if r.Mode != "" {
		parts = append(parts, r.Mode.Label()+" mode")
	}
	if r.Entry == history.Printing {
		parts = append(parts, "claude -p")
	}
	if r.Agent != "" {
		parts = append(parts, strings.TrimSuffix("subagent "+r.Agent, " "+history.UnnamedAgent))
	}
	if parts == nil {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

const (
	labelWidth = len("Near miss") + 2
	// longestCall is the most of a sentence that is shown, in cells. It may quote a whole script.
	longestCall = 600
)

// fields are sentences, each beside a label.
type fields struct {
	width int
	lines []string
}

// add wraps a text, if there is one.
func (f *fields) add(label string, c phrase) {
	f.put(label, layout.Wrap(c.role, layout.Excerpt(c.text, longestCall), f.width-labelWidth)...)
}

// put takes lines that are safe and must not be broken.
func (f *fields) put(label string, lines ...string) {
	if len(lines) > 0 {
		f.lines = append(f.lines, layout.Hang(layout.Fit(theme.Muted.Paint(label), labelWidth), lines)...)
	}
}

func recordFields(r history.Record, width int) *fields {
	f := &fields{width: width}
	f.add("Recorded", plain(outcomeOf(r).long+circumstances(r)+"."))
	if r.Reason != "" {
		f.add("It said", plain("“"+r.Reason+"”"))
	}
	return f
}

// RecordLines draws what the log shows of a call that has no [Story], and why it has none if that is an error.
func RecordLines(r history.Record, err error, width int) []string {
	f := recordFields(r, width)
	if err != nil {
		f.add("Today", plain(err.Error()).as(theme.Bad))
	}
	return f.lines
}

// SessionLine names a running session with its flags. It is not yet safe.
func SessionLine(pid int, args []string) string {
	if len(args) == 0 {
		return fmt.Sprintf("%d, with no flags that bear on permissions", pid)
	}
	return fmt.Sprintf("%d, with %s", pid, shell.Spell(args...))
}

// CallText spells a call on one line, with the project's own paths made short.
func CallText(r history.Record) string {
	call := r.Call
	if rest, _ := pattern.Under(call.Argument, r.Start); rest != "" && r.Start != "" && call.Tool != rules.Bash {
		call.Argument = rest
	}
	return layout.Excerpt(call.String(), longestCall)
}

// SkippedLines says how much of the logs could not be used, a sentence for each kind.
func SkippedLines(skipped history.Skipped) []string {
	var sentences []string
	if skipped.Lines > 0 {
		sentences = append(sentences,
			"Skipped "+prose.Count(skipped.Lines, "damaged or half-written line")+" ("+size(skipped.Bytes)+").")
	}
	if skipped.Calls > 0 {
		sentences = append(sentences, "Left out the oldest "+prose.Count(skipped.Calls, "call")+", to keep memory bounded.")
	}
	if n := len(skipped.Logs); n > 0 {
		sentences = append(sentences, "Skipped "+prose.Count(n, "log")+": "+safe.Line(skipped.Logs[0].Error())+".")
	}
	return sentences
}

func size(bytes int64) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%d kB", bytes>>10)
	}
	return prose.Count(int(bytes), "byte")
}
