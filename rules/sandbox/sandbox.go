// Package sandbox says what the client's sandbox stops once a command runs, and by which setting or default.
//
// [Box.Judge] answers for one path or host, and [Foresee] lists what a shell line is known to touch. No verdict
// depends on either. Linux was measured; macOS follows the client's documentation.
package sandbox

import (
	"slices"
	"strings"
	"sync/atomic"

	"gatewalk/rules"
)

// Action is something that a process does to a target. The table of programs uses the same words.
type Action string

// The actions.
const (
	Look    Action = "look"    // It only finds a path, or lists it.
	Read    Action = "read"    // It opens a file.
	Scan    Action = "scan"    // It reads all below a path.
	Write   Action = "write"   // It changes or makes a file, or files in a folder.
	Cache   Action = "cache"   // It writes in a folder of its own, which it makes if need be.
	Create  Action = "create"  // It makes a folder, and those above it, unless they exist.
	Replace Action = "replace" // It removes or renames a path, if that exists, with all below it.
	Sweep   Action = "sweep"   // It takes each file below a path that git does not track or ignore.
	Reach   Action = "reach"   // It connects to host:port through the sandbox's proxy.
	Poll    Action = "poll"    // The same, to look for an update. It works without.
	Dial    Action = "dial"    // It connects to host:port by itself.
	Socket  Action = "socket"  // It connects to a Unix socket.
)

// Kind puts an action under one of four names: read, write, host or socket.
func (a Action) Kind() string {
	switch a {
	case Look, Read, Scan, Sweep:
		return "read"
	case Reach, Poll, Dial:
		return "host"
	case Socket:
		return "socket"
	default:
		return "write"
	}
}

// Access is an action on an absolute path, or on a host with its port.
type Access struct {
	Action Action
	Target string
}

// Effect is what the sandbox does to an access.
type Effect uint8

// The effects, the mildest first.
const (
	Passes Effect = iota
	Masks         // The command goes on: without its update check, or on an empty stand-in for a hidden folder.
	Asks
	Refuses
)

// Cause says what stands in the way, and so what would open it.
type Cause uint8

// The causes.
const (
	Unlisted    Cause = iota + 1 // No entry opens it, and one could.
	Absent                       // An entry would open it, if its path existed.
	Denied                       // An entry or a rule closes it.
	Credentials                  // It is one of the stores that are hidden by default.
	BuiltIn                      // No entry opens it.
	Placeholder                  // It is an empty stand-in, which keeps a protected path from being made.
)

// Answer is what becomes of an access. Its Target is where it is stopped, which may lie below the one asked about.
type Answer struct {
	Access
	Effect Effect
	Cause  Cause
	Why    string         // A sentence.
	At     rules.Position // Of the setting that decides; zero for a default.
	Unless string         // For a Poll, the NAME=VALUE that turns it off.
}

// Stops reports whether the access fails, or waits for a person.
func (a Answer) Stops() bool { return a.Effect >= Asks }

// Box is the sandbox that a policy sets up, supposing that it is on. It never changes.
type Box struct {
	p     *rules.Policy
	place rules.Place
	linux bool

	writable, readOnly []entry
	hidden, reopened   []entry
	masked             []entry // Commands get a copy, with its secrets replaced.
}

// latest is kept because a batch, a log or a person typing puts many calls to one policy.
var latest atomic.Pointer[Box]

// Of works out a policy's sandbox.
func Of(p *rules.Policy) *Box {
	if b := latest.Load(); b != nil && b.p == p {
		return b
	}
	b := &Box{p: p, place: p.Place(), linux: p.Place().OS != "darwin"}
	b.addPaths()
	latest.Store(b)
	return b
}

// Judge says what becomes of an access.
func (b *Box) Judge(access Access) Answer {
	switch access.Action {
	case Reach, Dial:
		return b.judgeHost(access)
	case Poll:
		return b.judgePoll(access)
	case Socket:
		return b.judgeSocket(access)
	default:
		return b.judgePath(access)
	}
}

// listed is an entry of one of the sandbox's lists, or a rule that the client adds to one.
type listed struct {
	key     rules.Key // Empty for a default.
	text    string
	members map[string]string // Of an entry that is an object.
	anchor  string            // The folder that a relative path starts from.
	name    string            // The key or the rule, with its place, for a sentence.
	at      rules.Position
	scope   rules.Scope
}

// values lists the entries of some keys. Of an object, the member for its path or domain holds one text or several.
func (b *Box) values(keys ...rules.Key) []listed {
	var all []listed
	for _, key := range keys {
		for _, v := range b.p.Values(key) {
			l := listed{key: key, text: v.Text, anchor: v.Source.Anchor, name: b.cite(v), at: v.At, scope: v.Source.Scope}
			texts := []string{v.Text}
			if strings.Contains(v.Text, "path=") || strings.Contains(v.Text, "domain=") {
				l.members = membersOf(v.Text)
				named := l.members["path"] + l.members["domain"]
				texts = append(strings.Fields(named), named) // A value does not tell a list from a text with spaces.
			}
			for _, l.text = range slices.Compact(texts) {
				all = append(all, l)
			}
		}
	}
	return all
}

// membersOf parts an object that is spelt as "access=write path=a b".
func membersOf(text string) map[string]string {
	members, name := map[string]string{}, ""
	for word := range strings.FieldsSeq(text) {
		if next, value, starts := strings.Cut(word, "="); starts {
			name, members[next] = next, value
		} else {
			members[name] += " " + word
		}
	}
	return members
}

func (b *Box) cite(v rules.Value) string { return string(v.Key) + " at " + b.p.Where(v.At) }

// withRules lists a key's entries, and the rules that the client adds to them. It takes those from settings
// alone, and does so even where it holds them back from its own checks (sandbox-measured/rules).
func (b *Box) withRules(key rules.Key, behavior rules.Behavior, family rules.Family) []listed {
	all := b.values(key)
	for _, rule := range b.p.Rules() {
		if rule.Behavior != behavior || rule.Family() != family || rule.Source.Kind != rules.SettingsSource {
			continue
		}
		hold := b.p.Status(rule).Hold
		isRead := hold == "" || hold == rules.Untrusted || hold == rules.ManagedOnly
		ignored := b.p.Ignores(rules.Value{Key: key, Text: "entry", Source: rule.Source})
		if !isRead || rule.Negates() || rule.Flaw()+ignored != "" {
			continue
		}
		l := listed{key: key, text: string(rule.Host()), at: rule.At, scope: rule.Source.Scope}
		l.name = "the " + string(behavior) + " rule " + rule.Text + " at " + b.p.Where(rule.At)
		if family.IsPath() {
			l.anchor, l.text = b.p.Anchor(rule), "./"+rule.Path().Written()
		}
		if rule.Specifier == "**" { // With no folder before it, that stays a wildcard.
			l.text = "**"
		}
		all = append(all, l)
	}
	return all
}

// isRequired reports whether an administrator requires the sandbox, so that a repository cannot loosen it.
func (b *Box) isRequired() bool {
	return b.p.Ignores(b.p.DraftValue(rules.KeySandboxAllowWrite, "entry", rules.Local)) != ""
}
