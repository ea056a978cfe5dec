package advice

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
)

// mostRounds bounds how often a fix is decided again, each time clearing what then stands in the way.
const mostRounds = 8

func (f *fixer) letRun() {
	if f.tooLong() {
		return
	}
	homes := f.allowHomes()
	narrowly := func(fix Fix) bool { return f.offerCleared(fix, homes[0], exact) }
	slips, grants := f.writtenFixes()
	for _, fix := range slips {
		narrowly(fix)
	}
	if i := slices.IndexFunc(f.d.Pieces, func(piece gates.Piece) bool { return piece.Rule != nil && piece.Rule.Behavior != rules.AllowRule }); i >= 0 {
		f.liftRule(f.d.Pieces[i], homes[0])
		return
	}
	for _, fix := range f.otherSpellings() {
		if f.offer(fix) || f.d.Cause != gates.NoRule && f.d.Cause != gates.Outside && narrowly(fix) {
			break
		}
	}
	byRule := narrowly(Fix{})
	for _, fix := range grants {
		narrowly(fix)
	}
	byRule = f.offerCleared(Fix{}, homes[0], family) || byRule
	for _, fix := range f.otherChanges() {
		if !f.offer(fix) && !byRule {
			narrowly(fix)
		}
	}
	if f.d.Verdict == rules.Hidden { // Naming some tools in --allowedTools also offers them.
		homes = append(homes[:1], rules.CLI)
	}
	if len(homes) > 1 {
		byRule = f.offerCleared(Fix{}, homes[1], exact) || byRule
	}
	if !byRule {
		f.Obstacle = f.obstacle()
	}
}

// tooLong gives up on a line with more commands to approve than anyone wants rules for. Each would
// take deciding the whole line again.
func (f *fixer) tooLong() bool {
	held := map[string]bool{}
	for _, piece := range f.d.Pieces {
		if piece.Verdict != rules.Allow {
			held[piece.Text] = true
		}
	}
	if len(held) > mostPieces {
		f.Obstacle = "It has " + prose.Count(len(held), "command") + " to approve, too many for a rule each. Put them in a script, and allow that."
	}
	return f.Obstacle != ""
}

// allowHomes says where new allow rules belong: in the personal file for this project, or for a
// run under -p among its flags, and then in a file too.
func (f *fixer) allowHomes() []rules.Scope {
	file, ok := f.home(rules.AllowRule, rules.Local, rules.User, rules.Project)
	switch {
	case !ok:
		return []rules.Scope{rules.CLI}
	case f.p.Launch().Print:
		return []rules.Scope{rules.CLI, file}
	}
	return []rules.Scope{file}
}

// offerCleared completes a fix with what else the call needs, and offers it: the deny and ask rules
// in its way go, and each piece that still needs approval gets an allow rule.
func (f *fixer) offerCleared(fix Fix, scope rules.Scope, w width) bool {
	lifts := len(fix.Change.Off) > 0 && fix.Change.Off[0].Behavior != rules.AllowRule
	given := len(fix.Change.Add)
	for range mostRounds {
		q, call := fix.Try(f.p, f.d.Call)
		d := gates.Decide(q, call)
		if d.Verdict == rules.Allow {
			return f.offer(f.pruned(fix, given))
		}
		before := len(fix.Change.Add) + len(fix.Change.Off)
		tried := map[string]bool{}
		for i, piece := range d.Pieces {
			switch {
			case piece.Verdict == rules.Allow || tried[piece.Text]:
			case piece.Rule != nil && (!lifts || isManaged(piece.Rule)):
				return false
			case piece.Rule != nil:
				fix.Change.Off = appendNew(fix.Change.Off, piece.Rule)
			case len(fix.Change.Add) > mostPieces || len(tried) > mostPieces:
				return false
			default:
				tried[piece.Text] = true
				for _, rule := range f.allowing(q, &d, i, scope, w) {
					fix.Change.Add = appendNew(fix.Change.Add, rule)
				}
			}
		}
		if len(fix.Change.Add)+len(fix.Change.Off) == before {
			break
		}
	}
	return false
}

// pruned drops the added rules, after the given ones, that turn out not to be needed: a rule for
// the whole line makes those for its commands idle.
func (f *fixer) pruned(fix Fix, given int) Fix {
	line := rules.RuleText(f.d.Call.Tool, strings.TrimSpace(cmp.Or(fix.Call.Argument, f.d.Call.Argument)))
	i := slices.IndexFunc(fix.Change.Add, func(rule *rules.Rule) bool { return rule.Text == line })
	if i < given || len(fix.Change.Add) == given+1 {
		return fix
	}
	shorter := fix
	shorter.Change.Add = append(slices.Clone(fix.Change.Add[:given]), fix.Change.Add[i])
	q, call := shorter.Try(f.p, f.d.Call)
	if verdict, _ := gates.Verdict(q, call); verdict == rules.Allow {
		return shorter
	}
	return fix
}

func appendNew(list []*rules.Rule, rule *rules.Rule) []*rules.Rule {
	if slices.ContainsFunc(list, func(other *rules.Rule) bool {
		return other.Text == rule.Text && other.At == rule.At && other.Behavior == rule.Behavior
	}) {
		return list
	}
	return append(slices.Clip(list), rule)
}

// allowing returns the allow rule that gets a piece further, of the width wanted if there is one.
func (f *fixer) allowing(q *rules.Policy, d *gates.Decision, piece int, scope rules.Scope, w width) []*rules.Rule {
	var links []string
	if target := d.Pieces[piece].Path; target != "" {
		links = q.Place().Files.Links(target)
	}
	for _, w := range []width{w, family - w} {
		for _, text := range ruleTexts(q, d, piece, scope, w) {
			added := f.withLinks(f.p.Draft(rules.AllowRule, text, scope), links, scope, w)
			if !slices.ContainsFunc(added, f.unfit) && advances(q, d, piece, added...) {
				return added
			}
		}
	}
	return nil
}

// withLinks returns a rule and, for a path rule, one for each path that symbolic links lead on to:
// allow rules must cover them all.
func (f *fixer) withLinks(rule *rules.Rule, links []string, scope rules.Scope, w width) []*rules.Rule {
	added := []*rules.Rule{rule}
	if rule.Tool != pathTool(rule.Tool) {
		return added
	}
	for _, link := range links {
		for _, text := range pathRules(f.p, rule.Tool, link, scope, w) {
			added = append(added, f.p.Draft(rules.AllowRule, text, scope))
		}
	}
	return added
}

// advances reports whether allow rules approve a piece, or leave only another obstacle.
func advances(p *rules.Policy, d *gates.Decision, piece int, added ...*rules.Rule) bool {
	q, call := Fix{Change: rules.Change{Add: added}}.Try(p, d.Call)
	after := gates.Decide(q, call)
	if len(after.Pieces) != len(d.Pieces) {
		return true
	}
	was, is := d.Pieces[piece], after.Pieces[piece]
	return is.Verdict == rules.Allow || is.Cause != was.Cause || is.Path != was.Path
}

// liftRule offers ways past a deny or ask rule. No allow rule is one.
func (f *fixer) liftRule(piece gates.Piece, scope rules.Scope) {
	for _, m := range f.d.Matches {
		if isManaged(m.Rule) && m.Rule.Behavior != rules.AllowRule && m.Status.Active() {
			f.Fixes = nil
			f.Obstacle = "Nothing that you can set overrides the managed " + string(m.Rule.Behavior) + " rule " + m.Rule.Text +
				". Only your administrator can change it, at " + f.p.Where(m.Rule.At) + "."
			return
		}
	}
	rule := piece.Rule
	if relative, inside := strings.CutPrefix(piece.Path, cmp.Or(workingDirectoryOf(f.p, piece.Path), f.p.Place().Dir)+"/"); inside && pathTool(rule.Tool) != "" && strings.Contains(rule.Specifier, "*") {
		exception := DraftBeside(f.p, rule, rules.RuleText(rule.Tool, "!/"+pattern.EscapeGlob(relative)))
		f.offerCleared(Fix{Change: rules.Change{Add: []*rules.Rule{exception}}}, scope, exact)
	}
	removal := rules.Change{Off: []*rules.Rule{rule}}
	removed := f.offerCleared(Fix{Change: removal}, scope, exact)
	if rule.Behavior == rules.DenyRule && rule.Source.Kind == rules.SettingsSource {
		removal.Add = []*rules.Rule{draftIn(f.p, rule.Source, rules.AskRule, rule.Text)}
		if verdict, _ := gates.Verdict(f.p.With(removal), f.d.Call); verdict == rules.Ask {
			f.offer(Fix{Change: removal}, rules.Ask)
		}
	}
	if !removed {
		f.offer(Fix{Change: rules.Change{Off: removal.Off}}, rules.Ask, rules.Classifier)
		f.Obstacle = "No allow rule overrides " + rule.Text + ", and without that rule the call still would not run unasked."
	}
}

// otherChanges lists what might help besides rules.
func (f *fixer) otherChanges() []Fix {
	p, d := f.p, f.d
	var fixes []Fix
	switch piece := d.Pieces[d.Deciding]; {
	case d.Verdict == rules.Hidden && p.Launch().Tools != nil && !rules.IsMCP(d.Call.Tool):
		fixes = append(fixes, Fix{
			Kind: OfferTool, Tool: d.Call.Tool, Flags: []string{"--tools", d.Call.Tool},
			Effect: "The model is then offered " + d.Call.Tool + " for any call.",
		})
	case (piece.Cause == gates.Outside || piece.Cause == gates.OutsideBlock) && piece.Path != "":
		if !p.Place().Trusted {
			fixes = append(fixes, f.trust())
		}
		spellings := append([]string{piece.Path}, p.Place().Files.Links(piece.Path)...)
		if dir := folderOf(p, spellings[len(spellings)-1]); !pattern.IsUnder(p.Place().Home, dir) {
			fixes = append(fixes, Fix{
				Kind: AddDirectory, Directory: dir, Flags: []string{"--add-dir", dir},
				Effect: "All of " + FromHome(p, dir) + " can then be read without asking. To keep it, list it in permissions.additionalDirectories.",
			})
		}
	}
	if d.Cause == gates.PlanBlocks {
		fixes = append(fixes, modeFix(rules.Manual, "That ends plan mode."))
	}
	if verdict, _ := gates.Verdict(p.InMode(rules.AcceptEdits), d.Call); verdict == rules.Allow && d.Mode != rules.Auto {
		fixes = append(fixes, modeFix(rules.AcceptEdits, "Every edit inside the working directories then runs without asking."))
	}
	return fixes
}

func modeFix(mode rules.Mode, effect string) Fix {
	return Fix{Kind: ChangeMode, Mode: mode, Flags: []string{"--permission-mode", string(mode)}, Effect: effect}
}
