package fixes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/sandbox"
	"gatewalk/rules/shell/programs"
)

// opening is the narrowest entry that lifts a block.
type opening struct {
	key    rules.Key
	text   string // An absolute path, a host, or a variable's value.
	effect string // A sentence on what else it means.
	danger string // A sentence that says why a careful person may refuse it.
}

// unblock proposes what lifts the sandbox's blocks, and the advice to leave them.
func (q *question) unblock() []Fix {
	var openings []opening
	var shut, dangers []string
	for _, block := range q.d.Blocks {
		opensHost := func(b gates.Block) bool { return b.Action == sandbox.Reach && b.Target == block.Target }
		if block.Action == sandbox.Poll && slices.ContainsFunc(q.d.Blocks, opensHost) {
			continue
		}
		if o, ok := openingFor(q.p, block.Answer); !ok {
			shut = append(shut, whyShut(q.p, block.Answer))
		} else if !slices.Contains(openings, o) {
			openings, dangers = append(openings, o), append(dangers, o.danger)
		}
	}
	keep := Fix{Kind: KeepAsking, step: "leave it closed", note: cmp.Or(sentences(append(dangers, shut...)),
		"An entry in your own settings would not open it: a stronger setting holds.")}
	proposed := slices.Concat([]Fix{keep}, q.temporaryFolder(), q.exclusion())
	for _, scope := range []rules.Scope{rules.Local, rules.User} {
		if fix := q.entries(openings, scope); openings != nil && fix.works(q.p.With(fix.Change)) {
			fix.note = sentences(append([]string{fix.note}, shut...))
			return append(proposed, fix)
		}
	}
	return proposed
}

// openingFor returns the entry for an access that one can open.
func openingFor(p *rules.Policy, block sandbox.Answer) (opening, bool) {
	if name, off, found := strings.Cut(block.Unless, "="); found {
		return opening{key: rules.Key("env." + name), text: off, effect: "That turns the check for updates off."}, true
	}
	if block.Action.Kind() == "host" {
		return opening{key: rules.KeySandboxDomains, text: block.Host()}, block.Cause == sandbox.Unlisted
	}
	target := p.TargetAt(block.Target).Real()
	read := opening{key: rules.KeySandboxAllowRead, text: target}
	switch reads := block.Action.Kind() == "read"; {
	case reads && block.Cause == sandbox.Credentials:
		read.danger = "Credentials are kept in " + probe.FromHome(p, target) + "."
		return read, true
	case reads && block.Cause == sandbox.Denied:
		read.danger = "Someone hid it on purpose, at " + p.Where(block.At) + "."
		return read, !risk.IsSecret(p, target) && !risk.HoldsSecret(p, target)
	case block.Cause != sandbox.Unlisted:
		return opening{}, false
	}
	// A new file, or one that is replaced, changes the folder that holds it.
	isNew := p.Place().Files.Kind(target) == rules.NoFile
	if block.Action == sandbox.Replace || block.Action == sandbox.Write && isNew {
		target = path.Dir(target)
	}
	shown := probe.FromHome(p, target)
	o := opening{key: rules.KeySandboxAllowWrite, text: target}
	switch isCache := block.Action == sandbox.Cache || pattern.IsUnder(shown, "~/.cache"); {
	case risk.IsSecret(p, target) || risk.HoldsSecret(p, target):
		o.danger = "Credentials are kept in " + shown + "."
	case isCache:
		o.effect = "Programs outside the sandbox trust what they find in a cache."
	case runsOutside(p, target):
		o.danger = "What is written in " + shown + " may run as code outside the sandbox."
	}
	return o, !pattern.IsUnder(p.Place().Home, target) && !isListed(p, target, "mixed")
}

// runsOutside reports whether other programs may take code from a path, or from below it. A hidden name is taken
// for a program's own, as .git, .claude and .husky are.
func runsOutside(p *rules.Policy, target string) bool {
	isConfiguration := func(name string) bool {
		return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".git") || name == "bin"
	}
	isProject := func(name string) bool {
		return name == ".git" || name == ".claude" || isRepository(p, path.Join(target, name))
	}
	return steersSystem(p, target) || slices.Contains(strings.Split(p.Place().Getenv("PATH"), ":"), target) ||
		slices.ContainsFunc(strings.Split(probe.FromHome(p, target), "/"), isConfiguration) ||
		slices.ContainsFunc(p.Place().Files.List(target), isProject)
}

// whyShut says what is left to do about an access that no new entry opens.
func whyShut(p *rules.Policy, block sandbox.Answer) string {
	shown := p.Place().Short(block.Target)
	switch block.Cause {
	case sandbox.Absent:
		return "Make that folder yourself first."
	case sandbox.Denied:
		return "That is what " + p.Where(block.At) + " is for: change it there if it is too wide."
	case sandbox.Placeholder:
		return "Name the files instead, or list the placeholders, which a sandboxed `git status` shows, in .git/info/exclude."
	case sandbox.Unlisted:
		return "Only an entry for a folder that holds much else would open " + shown + ". Run it yourself."
	default:
		return "No entry opens " + shown + " in the sandbox. Run it yourself."
	}
}

// entries adds some entries in a scope. It works if each then lifts its block.
func (q *question) entries(openings []opening, scope rules.Scope) Fix {
	draft, place := probe.DraftSandbox(q.p, scope), q.p.Place()
	fix := Fix{Kind: UseSandbox, Weight: Weight{Width: OneKind}}
	var effects, missing []string
	opened := map[rules.Key][]string{}
	for _, o := range openings {
		opened[o.key] = append(opened[o.key], probe.FromHome(q.p, o.text))
		if path.IsAbs(o.text) {
			draft.PutPath(o.key, o.text)
		} else {
			draft.Put(o.key, o.text)
		}
		if o.key == rules.KeySandboxAllowWrite && place.OS == "linux" && place.Files.Kind(o.text) == rules.NoFile {
			missing = append(missing, probe.FromHome(q.p, o.text))
		}
		if effects = append(effects, o.effect); o.danger != "" {
			effects, fix.Allows = append(effects, "Careful: "+o.danger), programs.RunsCode
		}
	}
	if fix.Change, fix.note = draft.Change, sentences(append([]string{whatOpens(opened)}, effects...)); missing != nil {
		fix.step = "create " + prose.List(missing, "and") // Linux skips an entry for a missing folder.
	}
	fix.works = func(after *rules.Policy) bool {
		return !slices.ContainsFunc(q.d.Blocks, func(block gates.Block) bool {
			_, meant := openingFor(q.p, block.Answer)
			left := sandbox.Of(after).Judge(block.Access)
			if name, off, found := strings.Cut(block.Unless, "="); found && after.Value(rules.Key("env."+name)).Text == off {
				return false
			}
			return meant && left.Stops() && (left.Cause != sandbox.Absent || missing == nil)
		})
	}
	return fix
}

// whatOpens says in one sentence what the entries of each list let happen.
func whatOpens(opened map[rules.Key][]string) string {
	var clauses []string
	add := func(verb string, key rules.Key) {
		if opened[key] != nil {
			clauses = append(clauses, verb+prose.List(opened[key], "and"))
		}
	}
	add("read ", rules.KeySandboxAllowRead)
	add("write in ", rules.KeySandboxAllowWrite)
	add("send data to ", rules.KeySandboxDomains)
	if clauses == nil {
		return ""
	}
	return "Any sandboxed command can then " + strings.Join(clauses, ", and ") + "."
}

// sentences joins some, without those that are empty or said already.
func sentences(all []string) string {
	var kept []string
	for _, text := range all {
		if text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, " ")
}

// temporaryFolder moves what a call writes in /tmp to the temporary folder that it may use.
func (q *question) temporaryFolder() []Fix {
	folder := q.p.Place().TempDir
	var moves []string
	for _, block := range q.d.Blocks {
		isNew := block.Action == sandbox.Write || block.Action == sandbox.Create
		if isNew && block.Cause == sandbox.Unlisted && path.Dir(block.Target) == "/tmp" {
			moves = append(moves, block.Target, path.Join(folder, path.Base(block.Target)))
		}
	}
	calls := example.Calls(q.d.Call.Tool, strings.NewReplacer(moves...).Replace(q.d.Call.Argument))
	return []Fix{{
		Kind: Respell, Weight: Weight{Width: Spelling}, Calls: calls,
		Instructions: []string{"Put temporary files in $TMPDIR, not in /tmp."},
		step:         "use $TMPDIR in place of /tmp",
		note:         "In the sandbox that is " + folder + ", which commands may write.",
		works: func(after *rules.Policy) bool {
			d := gates.Decide(after, calls[0])
			return moves != nil && len(d.Blocks) == 0 && d.Verdict.Looseness() >= q.d.Verdict.Looseness()
		},
	}}
}

// exclusion takes a program that cannot work in the sandbox out of it.
func (q *question) exclusion() []Fix {
	use := programs.Read(q.d.Pieces[q.d.Blocks[0].Piece].Text)
	if !use.Has(programs.NeedsHost) {
		return nil
	}
	draft := probe.DraftSandbox(q.p, rules.Local)
	draft.Put(rules.KeySandboxExcluded, cmp.Or(use.Prefix, use.Name)+" *")
	return []Fix{{
		Kind: UseSandbox, Weight: Weight{Width: OneKind, Allows: programs.RunsCode}, Change: draft.Change,
		note:  "Careful: a line of only such commands then runs outside the sandbox, with all your rights.",
		works: func(after *rules.Policy) bool { return !gates.InSandbox(after, q.d.Call) },
	}}
}
