package tidy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/advice/lint"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// Reason says why a rule goes.
type Reason uint8

// The reasons. A rule has the first that holds.
const (
	stays Reason = iota
	Credential
	Fragment
	NeverMatches
	SpansLines
	Risky
	Duplicate
	Covered
	ReadOnly
	GoneFolder
	GoneScript
	GoneServer
	Merged
	OneTime
	UsedOnce
	Unused
)

func (r Reason) kind() Kind {
	switch {
	case r == Risky:
		return Narrow
	case r == Merged:
		return Merge
	case r > Merged:
		return DropUnused
	}
	return DropDead
}

// lintReasons are the findings of lint that a removal settles.
var lintReasons = map[lint.Check]Reason{
	lint.Credential: Credential, lint.Fragment: Fragment, lint.DeadAllow: NeverMatches, lint.Duplicate: Duplicate,
	lint.Covered: Covered, lint.ReadOnly: ReadOnly,
}

// judge finds the allow rules of the file that may go: all, or some of a list. One without a reason goes
// only if a new rule takes it in.
func (f *file) judge() {
	for _, rule := range f.source.Rules {
		if rule.Behavior != rules.AllowRule || rule.Negates() || f.Rules != nil && !slices.Contains(f.Rules, rule) {
			continue
		}
		if rule.Family().IsCommand() {
			f.judged = append(f.judged, rule)
		}
		entry := Entry{Rule: rule, Risk: f.riskOf(rule)}
		if entry.Reason = f.reason(entry, f.marks[rule]); f.Rules != nil && entry.Reason != Risky {
			entry.Reason = stays
		}
		if entry.Reason != stays || isOneOff(rule) {
			f.suspects = append(f.suspects, entry)
			f.oneOffs[meaning(rule)] = f.oneOffs[meaning(rule)] || entry.Reason == stays
		}
	}
}

// looksSuspect guesses, before the calls are counted, whether a rule that is in use will be a suspect.
func (p *Plan) looksSuspect(rule *rules.Rule) bool {
	isMarked := lintReasons[p.marks[rule].Check] != stays
	return rule.Behavior == rules.AllowRule && (isMarked || isOneOff(rule) || p.riskOf(rule).Can != 0)
}

func (f *file) reason(entry Entry, mark lint.Finding) Reason {
	rule, marked := entry.Rule, lintReasons[mark.Check]
	// The client writes the local file. In the others a rule is somebody's choice, and counts in projects and on
	// machines of which nothing is known here.
	isLocal, used := f.source.Scope == rules.Local, f.uses[idOf(rule)]
	switch {
	case marked == NeverMatches && mark.Repair != nil: // Whoever meant it to work had better mend it.
		return stays
	case marked != stays && marked < Risky:
		return marked
	case rule.Family().IsCommand() && isOfScript(rule.Specifier):
		return SpansLines
	case entry.Risk.Can != 0:
		return Risky
	case marked == Duplicate && mark.Removable:
		return marked
	case !isLocal:
		return stays
	case f.isReadOnly(rule):
		return ReadOnly
	case marked != stays && f.hasLastingCover(rule):
		return Covered
	case used.matched > 0:
		return f.reasonOfUsed(rule, used)
	case f.namesGoneFolder(rule):
		return GoneFolder
	case f.runsGoneScript(rule):
		return GoneScript
	case f.namesGoneServer(rule):
		return GoneServer
	case IsUnused(f.Policy, rule, used.matched, f.Calls):
		return Unused
	case len(rule.Specifier) > longestByHand && f.isOneTime(rule):
		return OneTime
	}
	return stays
}

// isOfScript reports whether a command is several lines, or the comment that led them.
func isOfScript(command string) bool {
	return strings.HasPrefix(command, "#") || strings.Contains(command, "\n") || strings.Contains(command, "__NEW_LINE_")
}

// reasonOfUsed lets a rule stay, unless it is for one command and has hardly spared a prompt.
func (f *file) reasonOfUsed(rule *rules.Rule, used use) Reason {
	switch isEnough := f.Calls >= EnoughCalls; {
	case (used.spared == 0 || used.matched == 1 && isEnough) && f.isOneTime(rule):
		return OneTime
	case isOneOff(rule) && used == use{matched: 1} && isEnough:
		return UsedOnce
	}
	return stays
}

// longestByHand is the length past which a rule is the client's, and not one that somebody typed.
const longestByHand = 80

// IsUnused reports whether a project's recorded calls, of which a rule matched some, show that nobody needs it.
// They say nothing of a rule that other people or projects have, nor of the paths and hosts that the sandbox reads.
// A deny or ask rule that never fired is doing its job.
func IsUnused(p *rules.Policy, rule *rules.Rule, matched, calls int) bool {
	isOwnGrant := rule.Behavior == rules.AllowRule && !rule.Negates() && rule.Source == p.Home(rules.Local)
	servesSandbox := p.IsOn(rules.KeySandbox) && (rule.Family().IsPath() || rule.Tool == rules.WebFetch)
	return isOwnGrant && !servesSandbox && matched == 0 && calls >= EnoughCalls
}

// isOneTime reports whether a rule is for a whole command that is harmful, or unlikely to come again.
func (f *file) isOneTime(rule *rules.Rule) bool {
	if !rule.Family().IsCommand() || rule.Command().IsOpenEnded() {
		return false
	}
	options := fixes.CommandOptions(f.Policy, rule.Tool, rule.Specifier)
	return len(options) == 0 || options[0].Text != rule.Text || options[0].Score() <= 0
}

// isOneOff reports whether a rule is for less than its command's kind.
func isOneOff(rule *rules.Rule) bool {
	stem, open := pattern.Stem(rule.Specifier)
	commands := shell.Parse(stem, "").Commands
	isPrefix := len(commands) == 1 && programs.Read(commands[0].Stripped()).Prefix == stem
	isKind := open && (isPrefix || strings.Contains(stem, "*"))
	return rule.Family().IsCommand() && !rule.TestsParam() && !isKind
}

// riskOf returns the worst that a rule opens and a careful person would close. A lesser risk counts only once
// calls show what is needed.
func (p *Plan) riskOf(rule *rules.Rule) risk.Risk {
	for _, r := range p.chooser.Opens(rule) {
		// Whoever lets the project's files be edited means those for CI too.
		isMeant := fixes.IsDeliberate(rule, r) || rule.Family().IsPath() && r.Excuse == risk.FarFetched
		if r.Can != programs.Unknown && !r.Stopped && !isMeant && (p.showsNeed(rule) || r.TooBroad()) {
			return r
		}
	}
	return risk.Risk{}
}

// showsNeed reports whether the recorded calls tell what is needed of a rule.
func (p *Plan) showsNeed(rule *rules.Rule) bool {
	return p.Calls >= EnoughCalls || p.uses[idOf(rule)].matched > 0
}

// unknownIn returns the risk of a new rule whose program the table lacks, or none.
func (f *file) unknownIn(rule *rules.Rule) risk.Risk {
	if opened := f.chooser.Opens(rule); len(opened) > 0 && opened[0].Can == programs.Unknown {
		return opened[0]
	}
	return risk.Risk{}
}

// hasLastingCover leaves out paths and domains, which other tools and the sandbox read too.
func (f *file) hasLastingCover(rule *rules.Rule) bool {
	lasts := func(cover *rules.Rule) bool { return cover.Behavior == rules.AllowRule && f.riskOf(cover).Can == 0 }
	return (rule.Family().IsCommand() || rules.IsMCP(rule.Tool)) && len(compare.Covers(f.Policy, rule, lasts)) > 0
}

// isReadOnly asks lint about a rule alone. Beside another that covers it, and may be about to go, it would not say.
func (f *file) isReadOnly(rule *rules.Rule) bool {
	return rule.Family().IsCommand() && gates.Outline(f.guards, ownCall(rule)).Cause == gates.ReadOnly &&
		lint.Marks(lint.Draft(f.guards, rule))[rule].Check == lint.ReadOnly
}

// runsGoneScript reports whether a rule runs a file that is neither in the start folder nor in the repository's root.
func (f *file) runsGoneScript(rule *rules.Rule) bool {
	command, _ := pattern.Stem(rule.Specifier)
	script, place := programs.Read(command).Script, f.Policy.Place()
	isPlain := script != "" && !strings.ContainsAny(script, `*$\`) && !strings.HasPrefix(script, "..")
	if !rule.Family().IsCommand() || !isPlain {
		return false
	}
	return f.isGone(place.Abs(script)) && f.isGone(place.AbsFrom(cmp.Or(place.Root, place.Dir), script))
}

func (f *file) isGone(absolute string) bool {
	return f.Policy.Place().Files.Kind(absolute) == rules.NoFile
}

// namesGoneFolder reports whether a rule names, in full, a folder in a home or on a drive that this machine does
// not have. A relative name proves nothing, because the model changes folder.
func (f *file) namesGoneFolder(rule *rules.Rule) bool {
	place := f.Policy.Place()
	isGone := func(folder string) bool {
		isPersonal := strings.HasPrefix(risk.FromAnyHome(f.Policy, folder), "~") && !pattern.IsUnder(folder, place.Dir)
		return isPersonal && !strings.ContainsAny(folder, `$?[{\`) && f.isGone(folder)
	}
	if rule.Family().IsPath() {
		fixed, _, _ := strings.Cut(rule.Path().Written(), "*")
		return isGone(path.Join(f.Policy.Anchor(rule), path.Dir(fixed)))
	}
	command, _ := pattern.Head(rule.Specifier)
	if !rule.Family().IsCommand() || programs.Read(command).Has(programs.RemotePaths) {
		return false
	}
	return slices.ContainsFunc(shell.Fields(command), func(word string) bool {
		if rules.IsDrivePath(word) && !place.OnWindows() {
			return !place.InWSL()
		}
		return !strings.HasPrefix(word, "..") && isGone(path.Dir(place.Abs(word)))
	})
}

// namesGoneServer reports whether a rule is for an MCP server that no file configures, that the
// client does not bring itself, and that no recorded call went to.
func (f *file) namesGoneServer(rule *rules.Rule) bool {
	p := f.Policy
	server, _ := rules.SplitMCP(rule.Tool)
	isBuiltIn := strings.HasPrefix(strings.ToLower(server), "claude") || server == "ide" || server == "computer-use"
	if server == "" || isBuiltIn || strings.Contains(server, "*") || len(p.Unread())+len(p.Dropped()) > 0 {
		return false
	}
	isOfServer := func(tool string) bool { return strings.HasPrefix(tool+"__", "mcp__"+server+"__") }
	isConfigured := func(s rules.Server) bool { return isOfServer(rules.ServerPrefix(s.Name)) }
	return !slices.ContainsFunc(p.Servers(), isConfigured) &&
		!slices.ContainsFunc(f.calls, func(c *call) bool { return isOfServer(c.Call.Tool) })
}
