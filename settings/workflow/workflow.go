package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatewalk/rules/keys"
	"gatewalk/rules/pattern"
	"gatewalk/settings/internal/parsed"
)

const (
	maxWorkflowNodes = 200_000
	maxWorkflowDepth = 20 // Aliases count as a level.
	runnerTemp       = "/home/runner/work/_temp"
)

// step is a step of a GitHub workflow, or of a composite action, with what surrounds it.
type step struct {
	*parsed.Node
	file          *launchFile
	workflow, job *parsed.Node
	// Their notable variables are picked once, as many steps may share thousands of others.
	workflowEnv, jobEnv []*parsed.Node

	// What the earlier steps of the job have done to the runner.
	hasCheckout, hasSandbox, hasServers bool
	head                                *parsed.Node // The input by which one checks out a pull request's own files.
}

func (f *launchFile) readWorkflow() error {
	workflow, err := parsed.YAML(f.text, f.text, 0, parsed.Limits{Values: maxWorkflowNodes, Depth: maxWorkflowDepth})
	if invalid, ok := errors.AsType[*parsed.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: it is not valid YAML: %s", f.shown, invalid.Line, invalid.Message)
	} else if err != nil {
		return fmt.Errorf("cannot read %s: it holds more than 200,000 values", f.shown)
	}
	st := step{file: f, workflow: workflow, workflowEnv: notableIn(workflow)}
	for job := range workflow.Member("jobs").Members() {
		st.readJob(job)
	}
	st.hasCheckout = true // A composite action runs in its caller's.
	st.readJob(workflow.Member("runs"))
	return nil
}

func (st step) readJob(job *parsed.Node) {
	f := st.file
	if st.Node, st.job = job, job; job.Member("uses") != nil {
		f.uses = append(f.uses, st)
	}
	st.jobEnv = notableIn(job)
	for st.Node = range job.Member("steps").Items() {
		uses, run := st.Member("uses").Str(), st.Member("run").Str()
		switch {
		case !f.charge(len(uses) + len(run)):
			return
		case actionName(uses) != "":
			st.readAction()
		case uses != "":
			f.uses = append(f.uses, st)
		case mentionsClient(run):
			st.readRun()
		}
		if ref := st.Field("with.ref"); strings.Contains(ref.Str(), "head") || strings.Contains(ref.Str(), "refs/pull") {
			st.head = ref
		}
		st.hasCheckout = st.hasCheckout || strings.Contains(run, " clone ") ||
			strings.Contains(uses, "checkout") && st.Field("with.path") == nil
		st.hasSandbox = st.hasSandbox || strings.Contains(run, "bubblewrap")
		st.hasServers = st.hasServers || strings.Contains(run, "claude mcp add") ||
			strings.Contains(run, "claude plugin install")
	}
}

// variable returns the definition of a variable that holds in the step, or nil.
func (st step) variable(name string) *parsed.Node {
	in := func(holder *parsed.Node) *parsed.Node { return holder.Member("env").Member(name) }
	return cmp.Or(in(st.Node), in(st.job), in(st.workflow))
}

// getenv returns the value of a variable that the workflow or the runner sets.
func (st step) getenv(name string) (value placed, isSet bool) {
	switch defined := st.variable(name); {
	case defined != nil:
		return st.value(defined), true
	case name == "GITHUB_WORKSPACE":
		return fixed(st.file.root, st.Offset), true
	case name == "RUNNER_TEMP":
		return fixed(runnerTemp, st.Offset), true
	}
	return nil, false
}

// isNotable reports whether a variable may mean something to the client.
func isNotable(name string) bool {
	return readsVariable(name) || strings.HasPrefix(name, "CLAUDE_") || keys.Variable(name).Known()
}

func notableIn(holder *parsed.Node) []*parsed.Node {
	isPlain := func(variable *parsed.Node) bool { return !isNotable(variable.Name) }
	return slices.DeleteFunc(slices.Collect(holder.Member("env").Members()), isPlain)
}

func (st step) notableVariables() []*parsed.Node {
	return slices.Concat(st.workflowEnv, st.jobEnv, notableIn(st.Node))
}

// equip gives a launch what its runner has.
func (st step) equip(s *Launch) {
	s.HasSandbox, s.OtherServers = st.hasSandbox, st.hasServers
	s.Env["GITHUB_WORKSPACE"], s.Env["RUNNER_TEMP"] = st.file.root, runnerTemp
	for _, variable := range st.notableVariables() {
		if st.file.charge(1) && variable == st.variable(variable.Name) {
			s.setenv(variable.Name, st.value(variable))
		}
	}
	at := cmp.Or(st.Member("uses"), st.Member("run")).NameOffset
	if !st.hasCheckout {
		s.assume(at, "No earlier step checks the repository out into the workspace. Its settings are assumed to be "+
			"there all the same.")
	}
	if st.hasServers {
		s.assume(at, "An earlier step adds servers or plugins on the runner. They are assumed to be those that the "+
			"allow rules name.").Tool = "mcp__"
	}
	if labels := strings.Join(st.job.Member("runs-on").Texts(), " "); strings.Contains(labels, "self-hosted") {
		s.assume(at, "The runner is self-hosted, and is assumed to have no user or managed settings, and no trusted folder.")
	} else if strings.Contains(labels, "windows") || strings.Contains(labels, "macos") {
		s.assume(at, "The runner is assumed to decide as one with Linux does.")
	}
}

// readRun looks for claude lines in a run step.
func (st step) readRun() {
	setting := func(name string) *parsed.Node {
		return cmp.Or(st.Member(name), st.job.Field("defaults.run."+name), st.workflow.Field("defaults.run."+name))
	}
	if shell := setting("shell").Str(); strings.HasPrefix(shell, "python") || strings.HasPrefix(shell, "node") {
		return
	}
	run := st.Member("run")
	if err := st.file.readScript(st.value(run), &st, st.value(setting("working-directory"))); err != nil {
		s := st.file.addLaunch(&st, run.NameOffset, st.Offset, run.Offset)
		s.err, s.Summary = err, "a run step that cannot be read"
	}
}

// hasEvent reports whether one of some events starts the workflow. Any may start one that another calls.
func (st step) hasEvent(events ...string) bool {
	isAmong := func(name string) bool { return name == "workflow_call" || slices.Contains(events, name) }
	return st.workflow.Member("on") == nil || slices.ContainsFunc(st.events(), isAmong)
}

func (st step) events() []string {
	on := st.workflow.Member("on")
	names := on.Texts()
	for event := range on.Members() {
		names = append(names, event.Name)
	}
	return names
}

// permissions returns those of the job's token, or nil if the repository's default holds.
func (st step) permissions() *parsed.Node {
	return cmp.Or(st.job.Member("permissions"), st.workflow.Member("permissions"))
}

// mayReadActions reports whether the job's token can have the permission actions: read.
func (st step) mayReadActions() bool {
	granted := st.permissions()
	level := cmp.Or(granted.Member("actions").Str(), granted.Str())
	return granted == nil || strings.HasPrefix(level, "read") || strings.HasPrefix(level, "write")
}

// source is the file's text from a value on.
func (f *launchFile) source(n *parsed.Node) string { return f.text[min(n.Offset, len(f.text)):] }

// scalar places the text of a YAML scalar.
func (f *launchFile) scalar(n *parsed.Node) placed {
	if !n.Is(parsed.String|parsed.Boolean|parsed.Number) || !f.charge(len(n.Text)) {
		return nil
	}
	from := min(n.Offset, len(f.text))
	for from < len(f.text) && (f.text[from] == '&' || f.text[from] == '!') { // An anchor or a tag.
		rest := f.text[from:]
		from = len(f.text) - len(strings.TrimLeft(rest[strings.IndexAny(rest+" ", " \n"):], " \n"))
	}
	if rest := f.text[from:]; strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, ">") {
		from += max(strings.IndexByte(rest, '\n'), 0) // A comment may follow.
	}
	return align(n.Text, f.text, from)
}

// value is a scalar, with what can be known of each ${{ expression }} in its place.
func (st step) value(n *parsed.Node) placed { return st.expand(st.file.scalar(n), 4) }

func (st step) expand(text placed, depth int) placed {
	var expanded placed
	for rest := text.String(); st.file.charge(0); {
		open := strings.Index(rest, "${{")
		length := strings.Index(rest[max(open, 0):], "}}") + len("}}")
		if open < 0 || length < len("${{}}") {
			break
		}
		value := st.evaluate(text[open:open+length], depth)
		st.file.charge(len(value))
		expanded = append(append(expanded, text[:open]...), value...)
		text, rest = text[open+length:], rest[open+length:]
	}
	return append(expanded, text...)
}

// evaluate knows literals, variables, defaults and the || between them. After a choice that only a
// run would tell, the next is a guess.
func (st step) evaluate(expression placed, depth int) placed {
	written, at := strings.Join(strings.Fields(expression.String()), " "), expression.at()
	inner := expression[len("${{") : len(expression)-len("}}")]
	text, certain, quoted, from := inner.String()+"||", true, false, 0
	for i := 0; i <= len(inner) && depth > 0; i++ {
		quoted = quoted != (text[i] == '\'')
		if quoted || i < from || !strings.HasPrefix(text[i:], "||") {
			continue
		}
		value, known := st.operand(inner[from:i].trimmed(), at, depth-1)
		certain, from = certain && known, i+len("||")
		if len(value) > 0 && !certain {
			return value.guessed(written, at, 0)
		} else if len(value) > 0 || certain && i == len(inner) {
			return value
		}
	}
	return unknownValue(written, at)
}

var stringLiteral = pattern.Regexp(`^'([^']|'')*'$`)

// operand returns the value of a literal or a name. If that is not known, it may return a guess.
func (st step) operand(operand placed, at, depth int) (value placed, known bool) {
	text := operand.String()
	context, name, _ := strings.Cut(strings.TrimPrefix(text, "github.event."), ".")
	var found *parsed.Node
	switch {
	case stringLiteral().MatchString(text):
		isDoubledQuote := func(a, b placedByte) bool { return a.b == '\'' && b.b == '\'' }
		return slices.CompactFunc(slices.Clone(operand[1:len(text)-1]), isDoubledQuote), true
	case text == "true" || text == "false":
		return operand, true
	case text == "github.workspace":
		return fixed(st.file.root, at), true
	case text == "runner.temp":
		return fixed(runnerTemp, at), true
	case context == "env":
		found = st.variable(name)
		known = found != nil
	case context == "inputs":
		for _, holder := range []string{"on.workflow_dispatch.inputs.", "on.workflow_call.inputs.", "inputs."} {
			found = cmp.Or(found, st.workflow.Field(holder+name+".default"))
		}
	case context == "matrix":
		matrix := st.job.Field("strategy.matrix")
		axis, rest, _ := strings.Cut(name, ".")
		if found = firstItem(matrix.Member(axis)); rest != "" {
			found = found.Field(rest)
		}
		found = cmp.Or(found, firstItem(matrix.Member("include")).Field(name))
	}
	value = st.expand(st.file.scalar(found), depth)
	st.file.noteFilledIn(name, value)
	return value, known
}

func firstItem(list *parsed.Node) *parsed.Node {
	for item := range list.Items() {
		return item
	}
	return nil
}
