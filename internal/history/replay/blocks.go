package replay

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/sandbox"
	"gatewalk/rules/shell"
)

// Blames is [IsBlocked] under today's settings. It suits [history.Scan.Blames].
func (r *Replayer) Blames(record history.Record) bool {
	p, call, err := r.Prepare(record)
	if err != nil {
		return record.Outcome == history.SandboxBlocked
	}
	return IsBlocked(p, call, &record)
}

// IsBlocked reports whether a policy's sandbox accounts for one of a record's failures, or the log itself tells of
// a refused connection that the call may have needed.
func IsBlocked(p *rules.Policy, call rules.Call, record *history.Record) bool {
	mayMatter := func(failure history.Failure) bool {
		return failure.Kind == string(sandbox.Reach) && useOf(p, call, record, failure.Target) != sandbox.Poll
	}
	isNoted := record.Outcome == history.SandboxBlocked && slices.ContainsFunc(record.Failures(), mayMatter)
	return isNoted || len(Stopped(p, call, record)) > 0
}

// useOf says what a host was to a call: Poll if it could do without, another action if it needs it, and "" if that
// is unknown. Success shows that it could, unless the line hides a command's status.
func useOf(p *rules.Policy, call rules.Call, record *history.Record, target string) (use sandbox.Action) {
	if !record.Quiet {
		return sandbox.Reach
	}
	line := shell.Parse(call.Argument, p.Place().Home)
	for _, forecast := range sandbox.Of(p).Foresee(line) {
		for _, access := range forecast.Hosts {
			if access.Target == target && (use == "" || use == sandbox.Poll) {
				use = access.Action
			}
		}
	}
	hidesStatus := line.Has(shell.Background|shell.Substitution) || strings.ContainsAny(line.Text, ";|\n")
	if use == "" && record.Succeeded && !hidesStatus {
		return sandbox.Poll
	}
	return use
}

// Stopped lists those of a record's failures that a policy's sandbox accounts for.
func Stopped(p *rules.Policy, call rules.Call, record *history.Record) []sandbox.Answer {
	if record.Errors == "" || !gates.InSandbox(p, call) {
		return nil
	}
	box, place := sandbox.Of(p), p.Place()
	var stopped []sandbox.Answer
	for _, failure := range record.Failures() {
		access := sandbox.Access{Action: sandbox.Action(failure.Kind), Target: failure.Target}
		if access.Action != sandbox.Reach {
			access.Target = place.AbsFrom(cmp.Or(record.Dir, place.Dir), failure.Target)
			if rest, below := pattern.Under(access.Target, record.Start); below && record.Start != "" {
				access.Target = path.Join(place.Dir, rest)
			}
		}
		// What is not there fails to open without a sandbox too.
		isMissing := access.Action == sandbox.Read && place.Files.Kind(access.Target) == rules.NoFile
		answer := box.Judge(access)
		use := access.Action
		if use == sandbox.Reach {
			use = useOf(p, call, record, access.Target)
		}
		if use == "" {
			answer.Why += " gatewalk cannot tell whether the command needs that host."
		}
		if answer.Stops() && !isMissing && use != sandbox.Poll {
			stopped = append(stopped, answer)
		}
	}
	return stopped
}
