// Package replay decides recorded calls again under today's settings, and draws advice from many
// of them. A replay is never the record: the two are kept side by side.
package replay

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"gatewalk/internal/history"
	"gatewalk/internal/running"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/settings"
)

// Replay is a recorded call, decided again.
type Replay struct {
	history.Record
	Policy *rules.Policy  // Today's settings, in the recorded folder and mode.
	Today  gates.Decision // Its call has this machine's paths.
	// Moved is true if the recorded folder is not the one whose settings were read.
	Moved bool

	replayer *Replayer
	advised  func() *advice.Explanation
}

// Replayer keeps the policies that records need. It is not safe for concurrent use.
type Replayer struct {
	Host  settings.Host
	Query settings.Query
	// Base is the policy for Host and Query.
	Base *rules.Policy
	// Running are sessions whose calls are decided with their own flags, unless Query has some that were typed.
	Running running.Sessions
	// Stay keeps to the host's folder, wherever a call was recorded.
	Stay bool
	// Recent are the newest calls of Base's project. They choose how wide a fix for that project is.
	Recent advice.Recent
	// Progress, if set, is told how many of the calls that prompted have been decided again.
	Progress func(done, total int)

	cache    settings.Cache
	policies map[situation]*rules.Policy
	answers  map[putCall]Replay
}

// situation is all about a record that bears on its policy.
type situation struct {
	loading

	mode          rules.Mode
	defaultMode   rules.Mode // For a log that does not give the mode.
	agent, server string
	here          string // Where earlier calls had left the shell, if not in dir.
}

// loading is the part of a situation that decides which files are read.
type loading struct {
	dir        string
	entry      history.Entry
	session    int // The PID of the running session that made the call, or 0.
	everything bool
	isolated   bool // The log shows a session under --worktree.
	omission   omission
}

// omission is something that a policy is read without, to learn whether it makes a difference.
type omission uint8

const (
	withoutTrust omission = iota + 1
	withoutDraft
)

// maxPolicies bounds the memory of a replay over every project.
const maxPolicies = 256

// Replay decides a record again.
func (r *Replayer) Replay(record history.Record) (Replay, error) {
	p, call, err := r.Prepare(record)
	if err != nil {
		return Replay{}, err
	}
	replay := r.answers[putCall{p, call}]
	if stopped := Stopped(p, call, &record); record.Outcome == history.SandboxBlocked && stopped != nil {
		e := advice.Explain(p, call)
		e.Decision = e.Having(p, stopped)
		replay = r.answer(e)
	} else if replay.Policy == nil {
		replay = r.answer(advice.Explain(p, call))
		r.remember(putCall{p, call}, replay)
	}
	start := posix(record.Start)
	replay.Record, replay.Waiting = record, r.Running.Hold(record)
	replay.Moved = start != "" && start != p.Place().Dir && start != posix(r.folderFor(record))
	return replay, nil
}

// Advised returns the explanation of today's decision, with its advice.
func (r *Replay) Advised() *advice.Explanation { return r.advised() }

// answer is the part of a replay that does not depend on the record.
func (r *Replayer) answer(e *advice.Explanation) Replay {
	var recent advice.Recent
	if e.Policy.Place().Dir == r.Base.Place().Dir {
		recent = r.Recent
	}
	advised := sync.OnceValue(func() *advice.Explanation { return e.Advised(recent) })
	return Replay{Policy: e.Policy, Today: e.Decision, replayer: r, advised: advised}
}

// putCall is a call put to a policy.
type putCall struct {
	policy *rules.Policy
	call   rules.Call
}

// remember keeps the latest answers, since sessions repeat themselves.
func (r *Replayer) remember(q putCall, answer Replay) {
	const most = 2000
	if r.answers == nil || len(r.answers) >= most {
		r.answers = map[putCall]Replay{}
	}
	if len(q.call.Input) <= longInput {
		r.answers[q] = answer
	}
}

// Prepare returns the policy and the call that stand for a record today.
func (r *Replayer) Prepare(record history.Record) (*rules.Policy, rules.Call, error) {
	s := r.situationOf(record)
	p, err := r.policy(s)
	return p, moveCall(record.Call, record.Start, s.dir), err
}

func (r *Replayer) situationOf(record history.Record) situation {
	s := situation{loading: loading{dir: r.folderFor(record), entry: record.Entry}, mode: record.Mode}
	if typed := r.Query.Launch.Session == 0 && (len(r.Query.Launch.Args) > 0 || r.Query.From != ""); !typed {
		s.session = r.Running.Of(record).PID
	}
	switch rest, below := pattern.Under(record.Dir, record.Start); {
	case below && rest != "" && record.Start != "":
		s.here = path.Join(posix(s.dir), rest)
	case !below && record.Start == s.dir:
		s.here = record.Dir
	}
	switch {
	case record.Outcome.Prompted() && s.entry == history.Printing:
		s.entry = history.Hosted
	case record.Outcome == history.NobodyToAsk && s.entry == history.Terminal && record.Worded && record.Agent == "":
		s.entry = history.Printing // Early logs do not say how the client was run.
	}
	s.isolated = record.Outcome == history.WorktreeDenied
	if record.AfterPlan && !record.Outcome.Prompted() { // The likeliest choice, and one that invents no prompts for edits.
		s.mode = rules.AcceptEdits
	} else if record.AfterPlan {
		s.mode = rules.Manual
	}
	if s.mode == "" {
		s.defaultMode = likelyDefault(record)
	}
	if record.Agent != history.UnnamedAgent {
		s.agent = record.Agent
	}
	if record.Outcome != history.NotOffered {
		s.server, _ = rules.SplitMCP(record.Call.Tool)
	}
	s.everything = s.agent != "" || record.Call.Tool == rules.Skill
	return s
}

// likelyDefault is the mode to suppose where neither a log nor the settings give one. It is empty
// where today's default will do.
func likelyDefault(record history.Record) rules.Mode {
	switch {
	case record.Outcome == history.ClassifierDenied:
		return rules.Auto
	case record.Outcome.Prompted() || !record.Version.StartsInAuto():
		return rules.Manual
	}
	return ""
}

func (r *Replayer) folderFor(record history.Record) string {
	start := posix(record.Start)
	if r.Stay || !strings.HasPrefix(start, "/") || r.Base.Place().Files.Kind(start) != rules.Folder {
		return r.Host.Dir
	}
	return record.Start
}

func (r *Replayer) policy(s situation) (p *rules.Policy, err error) {
	if p := r.policies[s]; p != nil {
		return p, nil
	}
	asAsked := loading{dir: r.Host.Dir, session: r.Query.Launch.Session, everything: s.everything && r.Query.Everything}
	if r.Query.Launch.Print {
		asAsked.entry = s.entry // It adds nothing then.
	}
	switch files := (situation{loading: s.loading}); {
	case s != files:
		if p, err = r.policy(files); err == nil {
			p = r.suppose(p, s)
		}
	case s.loading == asAsked:
		p = r.Base
	default:
		p, err = r.load(s, r.launchOf(s))
	}
	if err != nil {
		return nil, err
	}
	if r.policies == nil || len(r.policies) >= maxPolicies {
		r.policies, r.answers = map[situation]*rules.Policy{}, nil
	}
	r.policies[s] = p
	return p, nil
}

// launchOf is the command line that a situation is decided under.
func (r *Replayer) launchOf(s situation) rules.Launch {
	if s.session == r.Query.Launch.Session {
		return s.entry.Launch(r.Query.Launch)
	}
	// One session's flags say nothing of another's.
	return s.entry.Launch(r.Running.With(s.session).Launch(rules.Launch{}))
}

func (r *Replayer) load(s situation, launch rules.Launch) (*rules.Policy, error) {
	host, query := r.Host, r.Query
	host.Dir, query.Launch, query.Everything = s.dir, launch, s.everything
	if s.isolated {
		query.Launch.Worktree = cmp.Or(launch.Worktree, new(""))
	}
	if s.dir != r.Host.Dir {
		query.Cache = &r.cache
	}
	if query.Managed != "" && s.dir != r.Host.Dir && !filepath.IsAbs(query.Managed) { // The same draft for every project.
		query.Managed = filepath.Join(r.Host.Dir, query.Managed)
	}
	switch s.omission {
	case withoutTrust:
		query.Trust = new(false)
	case withoutDraft:
		query.Managed = ""
	}
	return settings.Load(host, query)
}

// suppose adds what the record shows to the question. What the person asking has said stands.
func (r *Replayer) suppose(p *rules.Policy, s situation) *rules.Policy {
	question := p.Question()
	question.Agent, question.DefaultMode = cmp.Or(question.Agent, s.agent), cmp.Or(question.DefaultMode, s.defaultMode)
	if s.server != "" {
		question.Servers = append([]string{s.server}, question.Servers...)
	}
	// A person can leave the mode that a flag set. Under -p nobody does, so another flag is a what-if.
	fixed := s.entry == history.Printing && p.Mode().Scope == rules.CLI
	if question.Mode == "" && !fixed && (p.Mode().Mode != s.mode || p.Mode().Assumed) {
		question.Mode = s.mode
	}
	return InFolder(p.Asking(question), s.here)
}

// InFolder returns the policy for a shell that earlier calls have left in a folder. One that is empty or
// relative says nothing.
func InFolder(p *rules.Policy, dir string) *rules.Policy {
	if !path.IsAbs(posix(dir)) {
		return p
	}
	question := p.Question()
	question.Folder = p.TargetAt(posix(dir)).Real()
	// The client keeps its shell in the working directories, so the session had added this one.
	if !p.IsWorking(question.Folder) {
		p = p.With(rules.Change{Directories: []string{question.Folder}})
	}
	return p.Asking(question)
}

// moveCall rewrites the paths of a call from one project folder to another.
func moveCall(call rules.Call, from, to string) rules.Call {
	if from == to || len(from) < 2 {
		return call
	}
	quoted := func(text string) string { return strings.Trim(string(gjson.AppendJSONString(nil, text)), `"`) }
	var ends []string
	for _, end := range []string{"/", `"`, " "} {
		ends = append(ends, quoted(from)+end, quoted(to)+end)
	}
	ends = append(ends, quoted(from)+`\\`, quoted(to)+"/")
	return rules.NewCall(call.Tool, strings.NewReplacer(ends...).Replace(call.JSON()))
}

// posix spells a folder of any system as a policy does.
func posix(dir string) string {
	if strings.HasPrefix(dir, "/") {
		return dir
	}
	return rules.POSIX(dir)
}

// wonBy reports whether a rule from a certain list decides.
func wonBy(d *gates.Decision, behavior rules.Behavior) bool {
	return d.Rule != nil && d.Rule.Behavior == behavior
}
