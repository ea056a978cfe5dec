// Package history reads tool calls and their outcomes from Claude Code's transcripts and from the
// json and stream-json output of claude -p. It keeps no conversation text.
package history

import (
	"time"

	"gatewalk/rules"
)

// Record is one call that a client made, and what became of it.
type Record struct {
	ID      string
	Call    rules.Call
	Outcome Outcome
	// Scope is the scope of the rule that the client says decided, if it says.
	Scope rules.Scope
	// Approver is what let the call run without a prompt, if the log names something besides a rule
	// of the settings.
	Approver Approver
	// Reason is what a hook, the classifier or the sandbox said against the call, in their words.
	Reason string
	// Errors are the lines of a shell call's output that may tell of the sandbox. See [Record.Failures].
	Errors string
	// Of a call that the sandbox refused a host: whether it ended with the status 0, and whether its own output
	// leaves the host unnamed.
	Succeeded, Quiet bool
	// Spared is true if the sandbox refused a connection that the call could do without. That is no block.
	Spared bool
	// Worded is true if the outcome comes from the result's text alone, as with older clients.
	// Such a record does not show whether a person approved a call that ran.
	Worded bool
	// MaybeInterrupted is true for a declined call that the person may instead have stopped as it
	// ran. Many clients write both alike.
	MaybeInterrupted bool
	// Outage is true if the classifier refused the call without judging it.
	Outage bool
	// AfterPlan is true if a plan had been approved, and the log does not give the mode that followed.
	AfterPlan bool

	Time    time.Time  // Zero if the log has none.
	Start   string     // The folder that the client started in, as its machine spells it.
	Dir     string     // The folder that it was in for this call.
	Mode    rules.Mode // Empty if the log does not say.
	Agent   string     // The type of the subagent that made the call, or UnnamedAgent.
	Entry   Entry
	Version Version
	Session string // Its ID.
	Log     string // The path of the log.
	Run     *Run   // Nil for a transcript.

	// Waiting is true if the call has no result, and its running session shows a prompt. No log says that.
	Waiting bool

	unblocked Outcome // The outcome of a quiet call, should it prove to be spared.
}

// PromptUnclear reports whether the log leaves it open if the call prompted.
func (r *Record) PromptUnclear() bool {
	return r.MaybeInterrupted || r.Worded && r.Outcome.Verdict() == rules.Allow && r.Entry != Printing
}

// Approver is something that lets calls run, and that no settings file shows.
type Approver string

// The approvers.
const (
	ByMode    Approver = "mode"
	ByHook    Approver = "hook"
	BySession Approver = "session" // A rule that lasted for that session, from a prompt or a skill.
)

// UnnamedAgent stands for a subagent whose type the log does not give.
const UnnamedAgent = "(unnamed)"

// Entry says how the client was run.
type Entry uint8

// The ways to run the client.
const (
	Terminal Entry = iota
	Printing       // claude -p. The log may not show whether a program answered its prompts.
	Hosted         // A program answered its prompts: an SDK, an editor, the desktop app.
)

// Outcome is what became of a call.
type Outcome string

// The outcomes.
const (
	Allowed          Outcome = "allowed"         // It passed, without a prompt that the log shows.
	Approved         Outcome = "approved"        // A person said yes, for once or for the session.
	ApprovedAlways   Outcome = "approved-always" // A person said yes, and saved a rule.
	Declined         Outcome = "declined"        // A person said no.
	RuleDenied       Outcome = "rule"
	HookDenied       Outcome = "hook"
	ClassifierDenied Outcome = "classifier"
	SandboxBlocked   Outcome = "blocked" // It was allowed, and the sandbox stopped it as it ran.
	NobodyToAsk      Outcome = "nobody-to-ask"
	ModeDenied       Outcome = "mode"
	SafetyDenied     Outcome = "safety"
	SettingDenied    Outcome = "setting"  // A setting blocks paths outside the working directories.
	WorktreeDenied   Outcome = "worktree" // Its session is isolated in a worktree.
	NotOffered       Outcome = "not-offered"
	Denied           Outcome = "denied"      // The log does not say by what.
	Failed           Outcome = "failed"      // The client dropped it before any permission check.
	Interrupted      Outcome = "interrupted" // Its turn or its session was stopped. Nobody answered a prompt.
	Pending          Outcome = "pending"     // The log has no result for it.
)

// SkillAborted reports whether a skill started, and one of its inline commands was refused.
func (r Record) SkillAborted() bool { return r.Outcome == Denied && r.Reason != "" }

// verdicts has the client's verdict that leads to each outcome, if it reaches one.
var verdicts = map[Outcome]rules.Verdict{
	Allowed:          rules.Allow,
	Approved:         rules.Ask,
	ApprovedAlways:   rules.Ask,
	Declined:         rules.Ask,
	RuleDenied:       rules.Deny,
	HookDenied:       rules.Deny,
	ClassifierDenied: rules.Classifier,
	SandboxBlocked:   rules.Allow,
	NobodyToAsk:      rules.Deny,
	ModeDenied:       rules.Deny,
	SafetyDenied:     rules.Deny,
	SettingDenied:    rules.Deny,
	WorktreeDenied:   rules.Deny,
	NotOffered:       rules.Hidden,
	Denied:           rules.Deny,
}

// Refused reports whether the call was stopped.
func (o Outcome) Refused() bool {
	return o != Allowed && o != Approved && o != ApprovedAlways && o.Verdict() != ""
}

// Prompted reports whether a person was asked.
func (o Outcome) Prompted() bool { return o == Approved || o == ApprovedAlways || o == Declined }

// Notable reports whether the call was held up: it was refused, or it prompted.
func (o Outcome) Notable() bool { return o.Refused() || o.Prompted() }

// Verdict is the client's verdict that led to the outcome; empty if it reached none.
func (o Outcome) Verdict() rules.Verdict { return verdicts[o] }

// Run is one session in the output of claude -p.
type Run struct {
	Log     string
	Session string

	// These come from the run's system/init event, which a log may lack, or hold only in part.
	Mode      rules.Mode
	Version   Version
	Announced bool     // The event lists the tools.
	Tools     []string // Built-in and MCP, under their current names.
	Servers   []Server

	Result   string // Such as "success"; empty if the log ends before it.
	Calls    int
	Refused  int
	Unlisted int // Refusals that the result counts and the log does not show.
	hosted   bool
}

// Server is an MCP server as a run announces it.
type Server struct {
	Name   string
	Status string // Such as "connected", "failed" or "needs-auth".
}

// Connected reports whether the server had started when the run began.
func (s Server) Connected() bool { return s.Status == "connected" }

// Skipped says how much of the logs could not be used.
type Skipped struct {
	Lines int // Damaged, half written or past a limit.
	Bytes int64
	Calls int     // Older calls of a stream, left out to keep memory bounded.
	Logs  []error // One for each log that could not be read to its end.
}

func (s *Skipped) line(size int64) {
	s.Lines++
	s.Bytes += size
}
