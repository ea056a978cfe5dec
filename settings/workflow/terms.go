package workflow

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/keys"
	"gatewalk/rules/pattern"
	"gatewalk/settings/internal/cmdline"
	"gatewalk/settings/internal/parsed"
)

// Term is something that a file gives a run, or holds it to, and that no verdict shows.
type Term struct {
	Kind TermKind
	Name string // As the file has it, such as "contents: write".
	At   rules.Position

	value string // What else must stay as it is. It may hold credentials.
}

// TermKind says why a [Term] matters.
type TermKind uint8

// The kinds of term. Of the last three, gatewalk knows no more than the direction.
const (
	ForOthers   TermKind = iota // People who cannot write to the repository may start the run.
	ForForks                    // A fork's pull request reaches the run, which has the repository's secrets.
	WritesCode                  // The job's token may change code or workflows.
	WritesOther                 // It may change something else, such as issues.
	LoadsCode
	Redirects
	LogsAll
	Opens  // It may let more through as it comes or changes.
	Limits // It may do so as it goes or changes.
	Either
)

// IsJudged reports whether it is known what the term gives a run.
func (t Term) IsJudged() bool { return t.Kind < Opens }

// Unsettled returns the terms of two versions that may make the later one looser.
func Unsettled(before, after []Term) (gained, lost []Term) {
	spare, changed := map[Term]int{}, map[string]bool{}
	key := func(t Term) Term { return Term{Kind: t.Kind, Name: t.Name, value: t.value} }
	for _, t := range before {
		spare[key(t)]++
	}
	for _, t := range after {
		holds := func(old Term) bool { return t.IsJudged() && old.includes(t) }
		if spare[key(t)]--; spare[key(t)] < 0 && t.Kind != Limits && !slices.ContainsFunc(before, holds) {
			gained, changed[t.Name] = append(gained, t), true
		}
	}
	for _, t := range before {
		isKept := func(now Term) bool { return now.Name == t.Name && implies(now.value, t.value) }
		isGone := spare[key(t)] > 0 && !changed[t.Name]
		if isGone && (t.Kind == Either || t.Kind == Limits && !slices.ContainsFunc(after, isKept)) {
			lost, changed[t.Name] = append(lost, t), true
		}
	}
	return gained, lost
}

// includes reports whether one term holds another, as allowed_bots: * and write-all do.
func (t Term) includes(narrow Term) bool {
	input, isAll := strings.CutSuffix(t.Name, ": *")
	return t.Name == narrow.Name || isAll && strings.HasPrefix(narrow.Name, input+": ") ||
		t.Name == writeAll && strings.HasSuffix(narrow.Name, ": write")
}

func (s *Launch) note(kind TermKind, name, value string, offset int) {
	if s.file.charge(len(name) + len(value)) {
		s.Terms = append(s.Terms, Term{Kind: kind, Name: name, At: s.file.at(offset), value: value})
	}
}

// noteTerms accounts for all that a launch is given besides what its policy shows.
func (s *Launch) noteTerms() {
	s.spelled = s.spell()
	s.noteFlags()
	if s.step == nil {
		return
	}
	uses := s.step.Member("uses")
	if uses != nil && (!strings.HasPrefix(strings.ToLower(uses.Text), "anthropics/") || isPullRequest(uses.Text)) {
		s.Terms = append(s.Terms, s.Uses())
	}
	for input := range s.step.Member("with").Members() {
		s.noteInput(input)
	}
	for variable := range s.step.Member("env").Members() {
		if !isInert(variable.Name) && holdsOwnSecret(variable.Text) {
			s.note(Opens, "env: "+variable.Name, squeezed(variable.Text), variable.NameOffset)
		}
	}
	// The action itself turns away those who cannot write to the repository.
	s.noteJob(s.action != mainAction || slices.ContainsFunc(s.Terms, func(t Term) bool {
		return strings.HasPrefix(t.Name, openInput)
	}))
}

// Flags that a comparison of verdicts shows all of, and those that it does not. Any other has no bearing.
var (
	judgedFlags = slices.Concat(decidingFlags, []string{
		"--settings", "--mcp-config", "--agents", "--plugin-dir", "--permission-prompt-tool",
	})
	unjudgedFlags = []string{
		"--allow-dangerously-skip-permissions", "--plugin-url", "--chrome", "--exec", "--remote-control", "--rc",
		"--channels", "--dangerously-load-development-channels",
	}
)

func isJudged(flag string) bool {
	return cmdline.ListOf(flag) != "" || slices.Contains(judgedFlags, flag)
}

func (s *Launch) noteFlags() {
	for _, word := range append(slices.Clip(s.mayBeFlags), s.settings) {
		s.noteRunValues(word)
	}
	for _, use := range cmdline.Scan(parsableWords(s.args)) {
		word, isKnown := s.args[use.Word], cmdline.ArityOf(use.Flag) != cmdline.UnknownFlag
		switch {
		case use.Flag == "":
		case !isKnown || slices.Contains(unjudgedFlags, use.Flag) || rules.IsUnmodelledFlag(use.Flag):
			s.note(Opens, strings.Split(word.String(), "=")[0], strings.Join(use.Values, " "), word.at())
		case isJudged(use.Flag):
			s.noteRunValues(joinPlaced(s.args[use.Word:use.First+len(use.Values)], " "))
		}
	}
}

// plainFact is an expression whose value can hold no flag and no rule.
var plainFact = pattern.Regexp(`^\$\{\{(\s*github\.[\w.]*(number|repository|sha|id)\s*\|*)+\}\}$`)

// noteRunValues notes the values in a text that only a run would tell, with all that the file says of them.
func (s *Launch) noteRunValues(text placed) {
	for _, c := range text.runValues() {
		if value := c.origin; !plainFact().MatchString(value.written) {
			s.note(Either, value.written, s.file.definitions(value.written), value.at)
		}
	}
}

const (
	openInput = "allowed_non_write_users"
	writeAll  = "permissions: write-all"
)

// listInputs are the action's inputs of which each item gives a run more.
var listInputs = map[string]TermKind{
	openInput: ForOthers, "allowed_bots": ForOthers, "show_full_output": LogsAll, "plugins": LoadsCode,
	"plugin_marketplaces": LoadsCode, "path_to_claude_code_executable": LoadsCode, "path_to_bun_executable": LoadsCode,
}

// readInputs are those from which the action's flags are worked out.
var readInputs = []string{
	"claude_args", "settings", "track_progress", "use_commit_signing", "allowed_tools", "disallowed_tools", "mcp_config",
	"mode",
}

// inertInput matches the names of those that bear on no permission: the task, the model and its
// provider, limits, and how results are shown. A workflow that wraps the action uses such names too.
var inertInput = pattern.Regexp(`(?i)(^|[_-])(prompt|instructions|model|turns|timeout|trigger|branch|` +
	`anthropic|oauth|api[_-]key|bedrock|vertex|foundry|cache|bot_(id|name)|signing_key|` +
	`sticky_comment|inline_comments|comments_by_actor|fix_links|report)($|[_-])`)

// limitingInput matches the names of those that may hold a run back.
var limitingInput = pattern.Regexp(`(?i)tool|allow|deny|permission|mode(\b|_)|args|flags|settings|restrict|only|dry`)

func isInert(name string) bool {
	return inertInput().MatchString(name) && !limitingInput().MatchString(name)
}

// noteInput notes an input of the action, or of what a caller uses.
func (s *Launch) noteInput(input *parsed.Node) {
	kind, isList := listInputs[input.Name]
	switch {
	case isList:
		value := s.step.value(input)
		s.noteRunValues(value)
		for _, item := range value.split(",\n") {
			if text := item.trimmed().String(); text != "" && text != "false" && !item.hasUnknown() {
				s.note(kind, input.Name+": "+text, "", input.NameOffset)
			}
		}
	case input.Name == "additional_permissions" && !strings.Contains(input.Text, "${{"):
		for line := range strings.Lines(input.Text) {
			scope, level, _ := strings.Cut(line, ":")
			s.noteScope(strings.TrimSpace(scope), strings.TrimSpace(level), input.NameOffset)
		}
	case input.Name == "claude_env":
		for line := range strings.Lines(input.Text) {
			name, value, _ := strings.Cut(line, ":")
			s.noteVariable(strings.TrimSpace(name), strings.TrimSpace(value), input.NameOffset)
		}
	case input.Name == "github_token":
		if holdsOwnSecret(input.Text) {
			s.note(Opens, input.Name, squeezed(input.Text), input.NameOffset)
		}
	case isInert(input.Name), s.action != "" && slices.Contains(readInputs, input.Name):
	case limitingInput().MatchString(input.Name):
		s.noteWhole(Either, input)
	default:
		s.noteWhole(Opens, input)
	}
}

// holdsOwnSecret reports whether a value is a secret other than the token that every job has.
func holdsOwnSecret(value string) bool {
	return strings.Contains(value, "secrets.") && !strings.Contains(value, "secrets.GITHUB_TOKEN")
}

func (s *Launch) noteWhole(kind TermKind, input *parsed.Node) {
	s.note(kind, input.Name, squeezed(input.Spelled())+s.file.definitions(input.Spelled()), input.NameOffset)
}

// noteArguments notes what a caller passes. Where what it uses is here, an input counts if that rests a term on it.
func (s *Launch) noteArguments(callee *launchFile) {
	for input := range s.step.Member("with").Members() {
		_, isListed := listInputs[input.Name]
		switch {
		case callee == nil || isListed || input.Name == "github_token":
			s.noteInput(input)
		case callee.followed[input.Name]:
			s.noteWhole(Either, input)
		}
	}
	secrets := s.step.Member("secrets")
	if secrets.Str() != "" {
		s.note(Opens, "secrets: "+secrets.Text, "", secrets.NameOffset)
	}
	for secret := range secrets.Members() {
		s.noteInput(secret)
	}
}

func (s *Launch) noteScope(scope, level string, offset int) {
	switch {
	case level != "write":
	case scope == "contents" || scope == "actions" || scope == "workflows":
		s.note(WritesCode, scope+": write", "", offset)
	default:
		s.note(WritesOther, scope+": write", "", offset)
	}
}

func (s *Launch) noteVariable(name, value string, offset int) {
	kinds := map[rules.RunKind]TermKind{rules.RedirectRun: Redirects, rules.LoaderRun: LoadsCode}
	row := keys.Variable(name)
	if kind, runs := kinds[rules.RunKind(row.Runs)]; runs && !row.IsInert(value) {
		s.note(kind, name+"="+value, "", offset)
	}
}

// strangersEvents are those that anyone can cause, and that come with the repository's secrets.
var strangersEvents = []string{
	"issues", "issue_comment", "discussion", "discussion_comment", "pull_request_target", "pull_request_review",
	"pull_request_review_comment", "workflow_run", "workflow_call", "fork", "watch",
}

// noteJob notes the token, the variables and the trigger. With isOpen, only the workflow keeps strangers out.
func (s *Launch) noteJob(isOpen bool) {
	st := s.step
	if granted := st.permissions(); granted != nil {
		s.note(Limits, "permissions", "", granted.NameOffset) // Without any, the repository's default holds.
		if granted.Str() == "write-all" {
			s.note(WritesCode, writeAll, "", granted.NameOffset)
		}
		for scope := range granted.Members() {
			s.noteScope(scope.Name, scope.Str(), scope.NameOffset)
		}
	}
	for _, variable := range st.notableVariables() {
		s.noteVariable(variable.Name, variable.Text, variable.NameOffset)
	}
	on := st.workflow.Member("on")
	for _, event := range st.events() {
		switch at := cmp.Or(on.Member(event), on).NameOffset; {
		case event == "pull_request_target":
			s.note(ForForks, event, "", at)
		case isOpen && event != "workflow_call" && slices.Contains(strangersEvents, event):
			s.note(ForOthers, "on: "+event, "", at)
		}
	}
	if head := st.head; head != nil && slices.Contains(st.events(), "pull_request_target") {
		s.note(ForForks, "ref: the pull request's head", "", head.NameOffset)
	}
	if st.hasEvent(strangersEvents...) {
		s.noteGuards(isOpen)
	}
}
