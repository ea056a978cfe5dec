package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/text/prose"
	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/shell"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Overview is all that gatewalk rules says about a policy.
type Overview struct {
	Policy *rules.Policy
	// Search narrows the overview to the rules that hold each of its words.
	Search  string
	ByScope bool
	// Verbose reads every rule out in plain words, and adds what is the same in most projects.
	Verbose bool
	// Client is the release of the person's latest session, if it is known.
	Client history.Version
	// ModeIsLastUsed says that the policy's default mode is the one of that session.
	ModeIsLastUsed bool
}

// Lines implements [Report].
func (o Overview) Lines(width int) []string {
	sections := o.sections()
	if o.Search != "" {
		return sectionLines(width, sections...)
	}
	if !o.Verbose {
		hint := "gatewalk rules WORD explains rules, and --verbose adds the sources, the mode and the tools."
		sections = append(sections, remarks(muted(hint)))
	}
	return layout.Spaced(o.Scopes().Lines(width, math.MaxInt, nil), sectionLines(width, sections...))
}

// IsHandout reports whether the Markdown is the page for a teammate. Its policy should then hold nothing personal.
func (o Overview) IsHandout() bool { return o.Search == "" && !o.ByScope }

// Markdown is that page, or else the overview as tables.
func (o Overview) Markdown() []string {
	sections := o.sections
	if o.IsHandout() {
		sections = o.handout
	}
	return markdownPage([]string{"## Claude Code permissions"}, sections()...)
}

// SetupLines is all that comes before what runs, less the skills and the like that have no bearing.
func (o Overview) SetupLines(width int) []string {
	bears := func(s *rules.Source) bool { return s.Kind == rules.SettingsSource || len(s.Rules)+len(s.Hooks) > 0 }
	o.Verbose = true
	return sectionLines(width, o.setup(bears)...)
}

func (o Overview) sections() []section {
	if o.Search != "" {
		return o.ruleSections()
	}
	return slices.Concat(o.setup(o.ifVerbose), o.besideRules(), o.ruleSections())
}

func (o Overview) ifVerbose(*rules.Source) bool { return o.Verbose }

// besideRules is the classifier's lists and what runs, where there are any.
func (o Overview) besideRules() (sections []section) {
	if auto := autoMode(o.Policy); o.Verbose || len(auto.rows) > 0 {
		sections = append(sections, auto)
	}
	if o.Verbose || len(o.Policy.Runs()) > 0 {
		sections = append(sections, runs(o.Policy)...)
	}
	return sections
}

// setup is what bears on calls besides the rules. Unless all is asked for, a section is there only
// if flags or settings have changed what it tells of.
func (o Overview) setup(wanted func(*rules.Source) bool) []section {
	first := start(o.Policy)
	first.warn(FarVersion("Your latest session", o.Client))
	return append([]section{first, o.sources(wanted), o.mode()}, o.surroundings()...)
}

func (o Overview) surroundings() []section {
	p := o.Policy
	sections := []section{directories(p), values(p), o.tools(), servers(p)}
	if o.Verbose {
		return sections
	}
	if len(p.Directories()) == 1 {
		sections = sections[1:]
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.rows) == 0 })
}

// start says which launch, in which folder, the overview is for.
func start(p *rules.Policy) section {
	args, folder, trust := shell.Spell(p.Launch().Args...), probe.FromHome(p, p.Place().Dir), "a trusted folder."
	launch, from := strings.TrimSpace("claude "+args), p.Launch().From
	if from != nil {
		launch = strings.TrimSpace(from.Name+" "+args) + ", " + from.Summary + ","
	}
	if from != nil && from.Runner {
		folder = "a runner's checkout"
	}
	if !p.Place().Trusted {
		trust = "a folder that is not trusted."
	}
	text := "For " + launch + " in " + folder + ", " + trust
	if p.Launch().Headless() {
		text += " Nobody can answer a prompt, so each is a denial."
	}
	s := remarks(plain(text))
	if offered := StillOffered(p); offered != "" {
		s.warn(offered + " To limit the tools, use --tools.")
	}
	for i := 0; from != nil && i < len(from.Assumptions); i++ {
		s.warn("Assumption: " + from.Assumptions[i].Sentence)
	}
	return s
}

// StillOffered warns someone who may take --allowedTools for a limit, or is empty.
func StillOffered(p *rules.Policy) string {
	switch {
	case len(p.Launch().Allowed) == 0 || p.Launch().Tools != nil:
		return ""
	case p.Offer("Bash").Offered():
		return "--allowedTools removes no tool: Bash is still offered."
	}
	return "--allowedTools removes no tool."
}

// sources lists those that are wanted, and those with a fault or with grants of their own.
func (o Overview) sources(wanted func(*rules.Source) bool) section {
	p := o.Policy
	s := table("Where the settings come from", "Source", "File", "State")
	if !o.Verbose { // The table of scopes tells of the rest.
		s.title = "Sources to know of"
	}
	for _, source := range p.Sources() {
		isInside := source.Kind == rules.SkillSource || source.Kind == rules.AgentSource
		var details []phrase
		if summary := frontMatter(source); isInside && summary != "" {
			details = append(details, plain(summary))
		}
		for _, fault := range source.Faults {
			if fault.Kind != rules.FileDropped {
				details = append(details, warning(p.Where(fault.At)+": "+fault.Message))
			}
		}
		troubled := source.State != rules.Loaded && source.State != rules.Missing && source != p.Home(source.Scope)
		if wanted(source) || details != nil || troubled {
			s.add(plain(source.Label()), code(sourcePlace(p, source)), sourceState(p, source)).details = details
		}
	}
	return s
}

func sourcePlace(p *rules.Policy, source *rules.Source) string {
	if source.File == "" && source.Name != "" {
		return source.Name
	}
	return p.Where(rules.Position{File: source.File})
}

// frontMatter sums up what a skill or an agent grants and blocks, as "allow: Bash(make *); tools: Read".
func frontMatter(source *rules.Source) string {
	var lists []string
	for _, list := range Stretches(source.Rules, func(rule *rules.Rule) rules.Behavior { return rule.Behavior }) {
		texts := each(list, func(rule *rules.Rule) string { return rule.Text })
		lists = append(lists, string(list[0].Behavior)+": "+strings.Join(texts, ", "))
	}
	for _, list := range Stretches(source.Values, func(value rules.Value) rules.Key { return value.Key }) {
		texts := each(list, func(value rules.Value) string { return value.Text })
		lists = append(lists, string(list[0].Key)+": "+strings.Join(texts, ", "))
	}
	return strings.Join(lists, "; ")
}

// sourceState says what the client makes of a source, and why.
func sourceState(p *rules.Policy, source *rules.Source) phrase {
	count := prose.Count(len(source.Rules), "rule")
	switch source.State {
	case rules.Missing:
		return muted("none (optional)")
	case rules.Rejected:
		return plain("dropped whole, with " + count + ": " + source.Why).as(theme.Bad)
	case rules.Skipped, rules.Unread:
		return warning(string(source.State) + ": " + source.Why)
	}
	if status := p.SourceStatus(source); !status.Active() {
		return plain(status.Why)
	}
	held, why := 0, ""
	for _, rule := range source.Rules {
		if status := p.Status(rule); status.Hold == rules.Untrusted || status.Hold == rules.ManagedOnly {
			held, why = held+1, status.Why
		}
	}
	if held > 0 {
		return warning("loaded, with " + prose.Count(held, "rule") + " held back: " + why)
	}
	if len(source.Rules) == 0 && source.Kind != rules.SettingsSource {
		return plain("loaded").as(theme.Good)
	}
	return plain("loaded, " + count).as(theme.Good)
}

// ModeOrigin is the mode in force and what set it, as a sentence. It is not yet safe.
func (o Overview) ModeOrigin() string {
	return o.Policy.Mode().Mode.Label() + ", " + o.modeSource() + "."
}

func (o Overview) modeSource() string {
	switch choice := o.Policy.Mode(); {
	case choice.Assumed:
		return "assumed"
	case choice.Mode == o.Policy.Question().Mode:
		return "as you chose"
	case o.ModeIsLastUsed && choice.Scope == "":
		return "as last used here"
	default:
		return "from " + origin(o.Policy, choice.At, choice.Origin)
	}
}

// origin names the line that something is written in or, if it is in no file, where else it comes from.
func origin(p *rules.Policy, at rules.Position, otherwise string) string {
	if at.File == "" {
		return otherwise
	}
	return p.Where(at)
}

func (o Overview) mode() section {
	p, s := o.Policy, section{title: "Mode"}
	isIgnored := func(setting rules.ModeSetting) bool { return setting.Ignored != "" }
	unusual := len(p.EditorModes()) > 0 || p.Launch().From != nil || slices.ContainsFunc(p.Mode().Overridden, isIgnored)
	if !o.Verbose && !unusual {
		return s // The table of scopes has said it.
	}
	s.remark(plain(o.ModeOrigin()))
	if p.Mode().Assumed {
		s.remark(muted("Nothing sets it, and on most plans a terminal starts in auto mode. --default-mode assumes another."))
	}
	for i, setting := range slices.Concat(p.EditorModes(), p.Mode().Overridden) {
		switch text := setting.Mode.Label() + ", from " + origin(p, setting.At, setting.Origin); {
		case isIgnored(setting):
			s.warn(text + ", is ignored: " + setting.Ignored + ".")
		case i < len(p.EditorModes()):
			s.remark(plain("In VS Code: " + text + ". --mode asks about that."))
		default:
			s.remark(muted("It overrides " + text + "."))
		}
	}
	return s
}

func directories(p *rules.Policy) section {
	s := table("Working directories", "Folder", "From")
	for _, dir := range p.Directories() {
		s.add(code(probe.FromHome(p, dir.Path)), muted(origin(p, dir.At, dir.Origin)))
	}
	return s
}

// values lists the sandbox's settings, and the others that have no section of their own.
func values(p *rules.Policy) section {
	s := table("Sandbox and other settings", "Key", "Value", "Where")
	for _, source := range p.Sources() {
		for _, value := range source.Values {
			toldElsewhere := value.Key == rules.KeyDefaultMode || value.Key == rules.KeyDirectories && p.Ignores(value) == ""
			if source.Kind != rules.SettingsSource || toldElsewhere || value.Key.IsAutoList() {
				continue
			}
			r := s.add(code(string(value.Key)), code(value.Text), place(p, value.At))
			if why := p.Ignores(value); why != "" {
				r.detail(warning("Ignored: " + why + "."))
			}
		}
	}
	if p.Value(rules.KeySandbox).Text != "true" {
		s.title = "Other settings"
		if len(s.rows) == 0 {
			s.title = "Sandbox"
		}
		s.remark(muted("The sandbox is off: commands that run are not confined."))
	}
	return s
}

// tools lists the built-in tools, or else those that differ from a start without flags and settings.
func (o Overview) tools() section {
	p, s := o.Policy, table("Built-in tools", "", "Tools")
	usual := rules.Merge(rules.Setup{Place: p.Place()})
	whole := o.Verbose || p.Launch().Tools != nil
	var offered, reasons []string
	removed := map[string][]string{}
	for _, offer := range p.Tools() {
		differs := offer.Offered() != usual.Offer(offer.Tool).Offered()
		switch why := whyRemoved(p, offer); {
		case offer.Offered() && (whole || differs):
			offered = append(offered, offer.Tool)
		case !offer.Offered() && (o.Verbose || differs):
			if removed[why] == nil {
				reasons = append(reasons, why)
			}
			removed[why] = append(removed[why], offer.Tool)
		}
	}
	if whole {
		s.add(plain("offered").as(theme.Good), plain(cmp.Or(strings.Join(offered, " "), "none")))
	} else if offered != nil {
		s.add(plain("added").as(theme.Good), plain(strings.Join(offered, " ")))
	}
	for _, why := range reasons {
		s.add(muted("left out"), muted(strings.Join(removed[why], " ")+": "+why))
	}
	return s
}

func whyRemoved(p *rules.Policy, offer rules.Offer) string {
	if offer.Rule != nil && offer.Rule.Source.AddedBy != rules.TheClient {
		return "denied by " + offer.Rule.Text + ", from " + p.Where(offer.Rule.At)
	}
	return offer.Why
}

func servers(p *rules.Policy) section {
	s := table("MCP servers", "Server", "Where", "State")
	for _, server := range p.Servers() {
		name, status := rules.ServerPrefix(server.Name), plain("offered").as(theme.Good)
		if offer := p.Offer(name); server.Off != "" {
			status = muted("not loaded: " + server.Off)
		} else if !offer.Offered() {
			status = muted("removed: " + whyRemoved(p, offer))
		} else if server.Unapproved {
			status = warning("offered if you approve it, when the client asks as it starts")
		}
		s.add(code(name), place(p, server.At), status)
	}
	switch {
	case p.OffersConnectors():
		s.remark(muted("claude.ai connectors are in no file, and may add tools. --strict-mcp-config excludes them."))
	case len(s.rows) == 0:
		s.remark(muted("None, and claude.ai connectors are excluded."))
	default:
		s.remark(muted("claude.ai connectors are excluded."))
	}
	return s
}
