package replay

import (
	"os"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// Difference is the likely reason that today's decision is not the recorded one.
type Difference struct {
	Kind DifferenceKind
	Why  string // A sentence.
}

// DifferenceKind is a stable name for a reason.
type DifferenceKind string

// The reasons.
const (
	SettingsChanged DifferenceKind = "settings-changed"
	UnknownFlags    DifferenceKind = "flags"
	OneTimeApproval DifferenceKind = "approval"
	HookAnswered    DifferenceKind = "hook"
	OtherMachine    DifferenceKind = "machine"
	OtherVersion    DifferenceKind = "version"
	OtherMode       DifferenceKind = "mode"
	OtherFolder     DifferenceKind = "folder"
	ServerDown      DifferenceKind = "server"
	Unexplained     DifferenceKind = "unknown"
)

// Agrees reports whether today's decision accounts for the record, or the record has no verdict.
func (r *Replay) Agrees() bool {
	d := &r.Today
	if r.Scope != "" && r.Outcome != history.Allowed && r.Scope != r.winnerScope() {
		return false
	}
	switch r.Outcome {
	case history.Pending, history.Failed:
		return true
	case history.Allowed, history.SandboxBlocked:
		return d.Verdict == rules.Allow || d.Verdict == rules.Classifier
	case history.Approved, history.ApprovedAlways, history.Declined:
		return d.Verdict == rules.Ask || d.Verdict == rules.Classifier
	case history.RuleDenied:
		return d.Verdict == rules.Deny && wonBy(d, rules.DenyRule)
	case history.HookDenied:
		return d.Verdict == rules.Deny && (d.Cause == gates.ByHook || d.Finish == gates.HookAnswers)
	case history.NobodyToAsk:
		return d.Verdict == rules.Deny && d.Finish != ""
	case history.Denied:
		return d.Verdict != rules.Allow && d.Verdict != rules.Ask
	}
	return d.Verdict == r.Outcome.Verdict()
}

// Unplaced reports whether today's decision turns on a path, and the log does not give the folder
// that the path should be judged from.
func (r *Replay) Unplaced() bool { return r.Start == "" && r.Today.Cause == gates.Outside }

func (r *Replay) winnerScope() rules.Scope {
	if r.Today.Rule == nil {
		return ""
	}
	return r.Today.Rule.Source.Scope
}

// Difference returns the likely reason for a difference. Its kind is empty if there is none.
func (r *Replay) Difference() Difference {
	if r.Unplaced() {
		return Difference{OtherFolder, "The log does not give the run's folder, so this path may have been inside it, and refused for another reason."}
	}
	if r.Agrees() {
		return Difference{}
	}
	// What the log proves comes first, then what the files suggest, then what is merely possible.
	for _, reason := range []func() (DifferenceKind, string){
		r.provenByLog, r.otherMode, r.otherMachine, r.changedSettings, r.otherFolder, r.approval,
		r.hookMayHaveAnswered, r.flagsOfAProgram, r.otherVersion,
	} {
		if kind, why := reason(); kind != "" {
			return Difference{kind, why}
		}
	}
	if !r.hasFlags() {
		return Difference{UnknownFlags, flagsAdvice}
	}
	return Difference{Unexplained, "Nothing in the log or the files says why. The flags may not be those of that run, or gatewalk may be wrong about this call."}
}

const flagsAdvice = "The client may have had flags, which the log does not hold. Give them after --."

func (r *Replay) hasFlags() bool { return len(r.Policy.Launch().Args) > 0 }

// wasLooser reports whether the call ran, and today would need approval.
func (r *Replay) wasLooser() bool {
	return r.Outcome.Verdict() == rules.Allow && (r.Today.Verdict == rules.Ask || r.Today.Finish != "")
}

func (r *Replay) provenByLog() (DifferenceKind, string) {
	switch server := r.FailedServer(); {
	case r.Outcome == history.HookDenied && len(r.Today.Hooks) > 0:
		hook := r.Today.Hooks[0]
		return HookAnswered, "gatewalk runs no hooks. The " + string(hook.Event) + " hook at " + r.Policy.Where(hook.At) + " sees this call: " + hook.Command
	case r.Outcome == history.ApprovedAlways && r.Today.Verdict == rules.Allow:
		return SettingsChanged, "The rule that was saved at the prompt now allows it."
	case r.Scope == rules.CLI && !r.hasFlags():
		return UnknownFlags, "A rule on the command line decided it, and the log does not hold the flags. Give them after --."
	case server != nil && r.Outcome == history.NotOffered:
		return ServerDown, "The MCP server " + server.Name + " was not connected in that run (" + server.Status + ")."
	}
	return "", ""
}

// FailedServer returns the MCP server of the call, if its run says that it was not connected.
func (r *Replay) FailedServer() *history.Server {
	if name, _ := rules.SplitMCP(r.Call.Tool); name != "" && r.Run != nil {
		for i, server := range r.Run.Servers {
			if !server.Connected() && rules.ServerPrefix(server.Name) == rules.ServerPrefix(name) {
				return &r.Run.Servers[i]
			}
		}
	}
	return nil
}

func (r *Replay) otherMode() (DifferenceKind, string) {
	// A subagent's record has the mode of its session, which its own definition may replace.
	if r.Mode == "" || r.Mode == r.Today.Mode || r.Agent != "" && r.replayer.Query.Question.Mode == "" {
		return "", ""
	}
	return OtherMode, "It was recorded in " + r.Mode.Label() + " mode, and is decided now in " + r.Today.Mode.Label() + " mode."
}

func (r *Replay) otherMachine() (DifferenceKind, string) {
	if !r.Moved {
		return "", ""
	}
	why := "It was recorded in " + r.Start + ", on another machine or in another checkout, whose settings may differ from these."
	if !r.hasFlags() && r.Entry != history.Terminal {
		why += " " + flagsAdvice
	}
	return OtherMachine, why
}

func (r *Replay) changedSettings() (DifferenceKind, string) {
	for _, source := range r.suspects() {
		if r.changedSince(source.File) {
			return SettingsChanged, "The settings have changed since: " + r.Policy.Where(rules.Position{File: source.File}) + " is newer than the call."
		}
	}
	switch {
	case r.Scope != "" && r.Scope != rules.CLI && !r.matchesIn(r.Scope):
		return SettingsChanged, "The settings have changed since: a " + string(r.Scope) + " rule decided it, and none of that scope matches now."
	case r.Outcome == history.HookDenied:
		return SettingsChanged, "No hook sees this call now. The settings may have changed since, or the hook came from a skill or an SDK."
	}
	return "", ""
}

func (r *Replay) matchesIn(scope rules.Scope) bool {
	for _, match := range r.Today.Matches {
		if match.Rule.Source.Scope == scope && match.Status.Active() && match.Rule.Behavior != rules.AllowRule {
			return true
		}
	}
	return false
}

// suspects are the files in which an edit would explain the difference.
func (r *Replay) suspects() []*rules.Source {
	var suspects []*rules.Source
	if r.Today.Rule != nil {
		suspects = append(suspects, r.Today.Rule.Source)
	}
	for _, source := range r.Policy.Sources() {
		// With no scope recorded, a rule that is gone is only one guess among others.
		unnamed := r.Scope == "" && r.Today.Rule == nil && (r.Outcome == history.RuleDenied || r.hasFlags() && !r.Worded)
		if source.Kind == rules.SettingsSource && (source.Scope == r.Scope || source.State == rules.Rejected || unnamed) {
			suspects = append(suspects, source)
		}
	}
	return suspects
}

func (r *Replay) changedSince(file string) bool {
	if file == "" || r.Time.IsZero() {
		return false
	}
	path, onDisk := r.replayer.Host.OnDisk(file)
	info, err := os.Stat(path)
	return onDisk && err == nil && info.ModTime().After(r.Time)
}

func (r *Replay) approval() (DifferenceKind, string) {
	switch {
	case !r.wasLooser() || r.Policy.Launch().Headless():
		return "", ""
	case r.Worded:
		return OneTimeApproval, "It was probably approved at a prompt, which this older log does not show."
	}
	return OneTimeApproval, "Something that lasted only for that session probably let it run: an approval, a change of mode within the turn, a skill or a flag."
}

func (r *Replay) hookMayHaveAnswered() (DifferenceKind, string) {
	if len(r.Today.Hooks) == 0 || r.Policy.Question().Hook != "" {
		return "", ""
	}
	return HookAnswered, "The hook at " + r.Policy.Where(r.Today.Hooks[0].At) + " may have answered. gatewalk runs no hooks; --hook supposes an answer."
}

func (r *Replay) otherFolder() (DifferenceKind, string) {
	// Only a command's paths depend on the folder.
	byPath := r.Today.Cause == gates.Outside || r.Today.Cause == gates.ReadOnly || r.Today.Pieces[r.Today.Deciding].Path != ""
	if r.Dir == r.Start || r.Call.Tool != "Bash" || !byPath {
		return "", ""
	}
	return OtherFolder, "The shell was in " + r.Policy.Place().Short(r.Dir) + " by then, and the call is decided now from the start folder."
}

// flagsOfAProgram comes before the version, because a script nearly always passes flags.
func (r *Replay) flagsOfAProgram() (DifferenceKind, string) {
	if r.hasFlags() || r.Entry == history.Terminal {
		return "", ""
	}
	return UnknownFlags, flagsAdvice
}

func (r *Replay) otherVersion() (DifferenceKind, string) {
	if r.Version == "" || r.Version == rules.ClientVersion {
		return "", ""
	}
	return OtherVersion, "Claude Code " + r.Version + " made the call, and gatewalk follows " + rules.ClientVersion + "."
}
