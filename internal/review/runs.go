package review

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// slot is what a run is for, whatever its command. A skill's name is no part of it, so that renaming
// one changes nothing.
type slot struct {
	kind      rules.RunKind
	name, via string
	in        rules.SourceKind
	plugin    string
}

func slotOf(run rules.Run) slot {
	if run.Kind == rules.SkillShellRun {
		return slot{kind: run.Kind}
	}
	return slot{run.Kind, run.Name, run.Via, run.Source.Kind, run.Source.Plugin}
}

type identity struct {
	slot
	command string
}

func identityOf(run rules.Run) identity { return identity{slotOf(run), essence(run.Command)} }

// The parts of a command that say where the project is, which runner starts a package, and in which version.
var (
	projectFolder = pattern.Regexp(`\$\{?CLAUDE_PROJECT_DIR(:-\.)?\}?/|(^|\s)\./`)
	runner        = pattern.Regexp(`^(npx|bunx|bun x|bun|pnpx|pnpm dlx|pnpm exec)( -y| --yes| --no-install)? `)
	pin           = pattern.Regexp(`(@|==|:)v?\d+\.\d+\.\d+(-[\w.]+)?( |$)`)
)

// essence is what stays of a command when it is only respelt, or pinned to another version.
func essence(command string) string {
	command = projectFolder().ReplaceAllString(strings.ReplaceAll(command, `"`, ""), "$2")
	command = runner().ReplaceAllString(strings.ReplaceAll(command, "@latest", ""), "npx ")
	return pin().ReplaceAllString(command, "$3")
}

// byIdentity groups the runs that start, or with off also those that are switched off.
func byIdentity(starts []rules.Start, off bool) map[identity][]*rules.Start {
	groups := map[identity][]*rules.Start{}
	for i, start := range starts {
		if off || start.Off == "" {
			groups[identityOf(start.Run)] = append(groups[identityOf(start.Run)], &starts[i])
		}
	}
	return groups
}

// runs compares all that the settings make the client start.
func (p *pair) runs() {
	old, now := p.Before.Runs(), p.After.Runs()
	was, is, written := byIdentity(old, false), byIdentity(now, false), byIdentity(now, true)
	var gone []*rules.Run
	for i, start := range old {
		if start.Off == "" && is[identityOf(start.Run)] == nil {
			gone = append(gone, &old[i].Run)
		}
	}
	for i, start := range now {
		run := &now[i].Run
		isReplaced := func(other *rules.Run) bool {
			isAlike := slotOf(*other) == slotOf(*run) && other.Name == run.Name && other.Matcher == run.Matcher
			return isAlike && written[identityOf(*other)] == nil
		}
		switch earlier := was[identityOf(*run)]; {
		case start.Off != "":
		case earlier != nil:
			p.keptRun(run, earlier)
		default:
			c := newRun(run)
			if j := slices.IndexFunc(gone, isReplaced); j >= 0 {
				c.OldRun = gone[j]
				gone = slices.Delete(gone, j, j+1)
			}
			p.addRun(c)
		}
	}
	for _, run := range gone {
		p.goneRun(run, written[identityOf(*run)])
	}
	for i, start := range old {
		hook, later := hookOf(start.Run), is[identityOf(start.Run)]
		if hook != nil && start.Off == "" && later != nil && p.outlives(start.Source) {
			p.guard(&old[i].Run, hook, later)
		}
	}
}

func newRun(run *rules.Run) Finding {
	origin := compare.Origin{At: run.At}
	return Finding{Kind: RunChange, Direction: Looser, Severity: severity(!isHarmless(*run)), Origin: origin, Run: run}
}

// keptRun checks what a run is given, and the scripts that it names.
func (p *pair) keptRun(run *rules.Run, earlier []*rules.Start) {
	switch c := newRun(run); {
	case !slices.ContainsFunc(earlier, func(old *rules.Start) bool { return old.Inputs == run.Inputs }):
		c.Concern = OtherInputs
		p.add(c)
	case !slices.ContainsFunc(earlier, func(old *rules.Start) bool { return old.Command == run.Command }):
		c.OldRun = &earlier[0].Run
		c.Severity = severity(pin().MatchString(c.OldRun.Command) && !pin().MatchString(run.Command))
		p.add(c)
	}
	p.scripts(run)
}

// goneRun adds a run that no longer starts. off has it if it is still written.
func (p *pair) goneRun(run *rules.Run, off []*rules.Start) {
	c := Finding{Kind: RunChange, Direction: Tighter, Origin: compare.Origin{Old: true, At: run.At}, Run: run}
	if hookOf(*run) != nil && p.outlives(run.Source) {
		c.Kind, c.Direction, c.Severity, c.Concern = GuardChange, Looser, High, Removed
		if off != nil {
			c.Concern, c.Why = SwitchedOff, off[0].Off
		}
	} else if p.isDropped(c.Origin) {
		return
	}
	p.addRun(c)
}

// addRun adds a change, with the examples of one that verdicts have shown for the same server.
func (p *pair) addRun(c Finding) {
	i := slices.IndexFunc(p.changes, func(shown Finding) bool {
		isServer := shown.Server != nil && c.Run.Kind == rules.ServerRun
		return isServer && shown.Server.Name == c.Run.Name && shown.Direction == c.Direction
	})
	if i >= 0 {
		c.Examples = p.changes[i].Examples
		p.changes = slices.Delete(p.changes, i, i+1)
	}
	p.add(c)
}

// outlives reports whether calls are still made where a source applied. None is inside a skill, an agent
// or an offered plugin that is gone.
func (p *pair) outlives(source *rules.Source) bool {
	switch source.Kind {
	case rules.SkillSource:
		return p.After.Skill(source.Name) != nil
	case rules.AgentSource:
		return p.After.HasAgent(source.Name)
	default:
		isSamePlugin := func(other *rules.Source) bool { return other.Plugin == source.Plugin }
		return !source.Offered || slices.ContainsFunc(p.After.Sources(), isSamePlugin)
	}
}

// isHarmless reports whether a run is a skill's inline shell that only looks, or a question to the
// model that can approve no call.
func isHarmless(run rules.Run) bool {
	if run.Kind != rules.SkillShellRun {
		return run.Via == "prompt" && hookOf(run) == nil
	}
	line := shell.Parse(run.Command, "")
	return line.Obstacle == "" && !slices.ContainsFunc(line.Commands, func(c shell.Command) bool {
		return programs.Read(c.Text).Does != programs.Looks || slices.ContainsFunc(c.Files(), func(file shell.File) bool {
			return file.Use&shell.Writes != 0 && file.Text != "/dev/null"
		})
	})
}

// hookOf returns a run as a hook that can refuse a call, or nil.
func hookOf(run rules.Run) *rules.Hook {
	for i, hook := range run.Source.Hooks {
		isSame := hook.At == run.At && hook.Command == run.Command
		if isSame && (run.Kind == rules.ModRun || run.Kind == rules.HookRun && string(hook.Event) == run.Name) {
			return &run.Source.Hooks[i]
		}
	}
	return nil
}

// guard checks that a hook which is still there guards all that it did.
func (p *pair) guard(run *rules.Run, hook *rules.Hook, later []*rules.Start) {
	c := Finding{Kind: GuardChange, Direction: Looser, Severity: High, Run: run, Concern: MadeAsync}
	c.At = later[0].At
	sees, lost := hook.Sees(), p.toolsFor(hook.Matcher)
	lost = slices.DeleteFunc(lost, func(tool string) bool { return !sees(tool) })
	for _, start := range later {
		switch other := hookOf(start.Run); {
		case other == nil:
		case other.If != "" && other.If != hook.If:
			c.Concern, c.Why = SeesLess, other.If
		case run.FailsClosed && !start.FailsClosed:
			c.Concern = FailsOpen
		case start.Timeout != 0 && (start.Timeout < run.Timeout || run.Timeout == 0 && start.Timeout < 1):
			c.Concern, c.Severity = Hurried, severity(start.Timeout < 1)
		default:
			if c.Concern, lost = SeesLess, slices.DeleteFunc(lost, other.Sees()); len(lost) == 0 {
				return
			}
		}
	}
	if c.Names = lost; len(lost) > 0 {
		p.add(c)
	}
}

// toolsFor lists the tools that a hook's matcher is tried on.
func (p *pair) toolsFor(matcher string) []string {
	tools := rules.KnownTools()
	isSyntax := func(r rune) bool { return strings.ContainsRune("|,()^$ ", r) }
	for name := range strings.FieldsFuncSeq(strings.ReplaceAll(matcher, ".*", "*"), isSyntax) {
		if rules.IsMCP(name) {
			tools = append(tools, pattern.Tool(name).Sample())
		}
	}
	for _, server := range p.Before.Servers() {
		tools = append(tools, pattern.Tool(rules.ServerPrefix(server.Name)).Sample())
	}
	return append(tools, pattern.Tool("mcp__*").Sample())
}
