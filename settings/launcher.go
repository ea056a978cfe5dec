package settings

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
)

const workflowsDir = ".github/workflows"

// Bounds on one workflow or script.
const (
	maxLaunchFile = 1 << 20 // Bytes.
	maxExpanded   = 4 << 20 // The bytes that aliases and variables may make of it.
	maxLaunches   = 200
)

// ErrNoLaunch is the cause of an error for a file or a job that does not exist, or does not start the client.
var ErrNoLaunch = errors.New("no such launch")

type noLaunchError string

func (e noLaunchError) Error() string { return string(e) }
func (noLaunchError) Unwrap() error   { return ErrNoLaunch }

// launchFile is a workflow or a script while it is being read.
type launchFile struct {
	*document
	host   Host
	shown  string // Its name for people.
	root   string // The checkout that a runner would have.
	spent  int    // See maxExpanded.
	starts []*start
}

// start is one place in a file that starts the client, as it is written.
type start struct {
	rules.Launcher
	file      *launchFile
	offset    int
	job, step string // Their ids, in a workflow.
	lines     [2]int // The first and the last that it takes up.
	err       error  // Why it cannot be read.

	dir    string
	env    map[string]string
	args   []placed // The client's command line.
	holder string   // What the file calls that, such as "claude_args".
	prompt placed
	piped  bool // Its input is no terminal, so it runs as under -p.
	faults []rules.Fault

	action       string // The name of the action, if one starts the client.
	settings     placed // What the action writes to the user's settings.
	servers      []rules.Server
	otherServers bool // Servers may load that no file here lists.
	hasSandbox   bool // The runner has the programs that the sandbox needs.

	// These are filled in as its flags are taken.
	lists     []ruleList
	embedded  map[string]placed // JSON, by its text.
	hasPrompt bool
	typed     rules.Launch  // The flags that the query adds.
	added     *rules.Source // Of what the action adds.
}

// ruleList is the value of a flag or an input that lists rules.
type ruleList struct {
	behavior rules.Behavior
	rules    placed
	withheld string // Why the action ignores it, if it does.
}

// Launches lists the steps of a checkout's workflows, and the lines of some scripts, that start the
// client. Each error is about a file that may have one, and cannot be read.
func Launches(host Host, scripts ...string) ([]*rules.Launcher, []error) {
	var launchers []*rules.Launcher
	var problems []error
	dir := path.Join(host.projectRoot(), workflowsDir)
	var names []string
	for _, name := range host.disk.list(dir) {
		if isYAML(name) {
			names = append(names, path.Join(dir, name))
		}
	}
	for _, name := range append(names, scripts...) {
		f, err := readLaunchFile(host, name)
		if err != nil {
			if !errors.Is(err, ErrNoLaunch) {
				problems = append(problems, err)
			}
			continue
		}
		for _, s := range f.starts {
			if s.err != nil {
				problems = append(problems, s.err)
			} else {
				launchers = append(launchers, &s.Launcher)
			}
		}
	}
	return launchers, problems
}

// PinLaunch checks a value for [Query.From], and spells it so that it holds in any folder.
func PinLaunch(host Host, from string) (string, error) {
	if _, err := findStart(host, from); err != nil {
		return "", err
	}
	name, job := host.locateLaunch(from)
	return strings.TrimSuffix(host.native(name)+":"+job, ":"), nil
}

func isYAML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".yml" || extension == ".yaml"
}

// locateLaunch parts FILE[:JOB]. A file that is not in the start folder may be in the checkout's
// root, or among its workflows.
func (h Host) locateLaunch(from string) (name, job string) {
	files, root := newFiles(h), h.projectRoot()
	locate := func(name string) (string, bool) {
		for _, dir := range []string{h.posix(h.Dir), root, path.Join(root, workflowsDir)} {
			if found := absFrom(dir, h.posix(name)); files.Kind(found) != rules.NoFile {
				return path.Join(files.real(path.Dir(found)), path.Base(found)), true
			}
		}
		return h.abs(name), false
	}
	name, found := locate(from)
	if colon := strings.LastIndexByte(from, ':'); !found && colon > 1 { // Not a drive's.
		name, _ = locate(from[:colon])
		job = from[colon+1:]
	}
	return name, job
}

// findStart reads the launch that FILE[:JOB] names.
func findStart(host Host, from string) (*start, error) {
	name, job := host.locateLaunch(from)
	f, err := readLaunchFile(host, name)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(f.starts), func(s *start) bool { return !s.answers(job) })
	switch {
	case len(chosen) == 1:
		return chosen[0], chosen[0].err
	case len(f.starts) == 0 && isYAML(name):
		return nil, noLaunchError(f.shown + " has no step that uses claude-code-action or runs claude")
	case len(f.starts) == 0:
		return nil, noLaunchError(f.shown + " has no line that runs claude")
	case len(chosen) == 0:
		return nil, withChoices(noLaunchError(fmt.Sprintf("%s starts Claude Code in no job or line %q; choose one of these", f.shown, job)), f.starts)
	}
	return nil, withChoices(fmt.Errorf("%s starts Claude Code %d times; choose one of these", f.shown, len(chosen)), chosen)
}

// answers reports whether JOB names the launch: by its job, its step's id, or one of its lines.
func (s *start) answers(job string) bool {
	if line, err := strconv.Atoi(job); err == nil {
		return s.lines[0] <= line && line <= s.lines[1] || s.Name == s.File+":"+job
	}
	isJob := slices.ContainsFunc(s.file.starts, func(other *start) bool { return other.job == job })
	return job == "" || job == s.job || job == s.step && !isJob || job == s.job+"/"+s.step || s.Name == s.File+":"+job
}

// withChoices adds a line for each of some launches to an error.
func withChoices(err error, starts []*start) error {
	lines := []error{err}
	for _, s := range starts {
		lines = append(lines, fmt.Errorf("  --from %s  (line %d: %s)", s.Name, s.At.Line, s.Summary))
	}
	return errors.Join(lines...)
}

func readLaunchFile(host Host, name string) (*launchFile, error) {
	f := &launchFile{host: host, root: host.projectRoot(), shown: host.native(name)}
	if root, _, ok := strings.Cut(name, "/"+workflowsDir+"/"); ok && root != "" {
		f.root = root
	}
	if rest, ok := pattern.Under(name, f.root); ok && rest != "" {
		f.shown = rest
	}
	content, err := host.disk.read(name, maxLaunchFile)
	if isAbsent(err) {
		return nil, noLaunchError("there is no workflow or script " + f.shown)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", f.shown, reason(err))
	}
	// Git and editors choose the line ends, and the runner gets them right.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(Text(content))
	f.document = &document{Source: &rules.Source{File: host.native(name)}, text: text}
	switch {
	case !strings.Contains(strings.ToLower(text), "claude"):
	case isYAML(name):
		err = f.readWorkflow()
	default:
		err = f.readScript(align(text, text, 0), &start{dir: host.abs(host.Dir)}, map[string]placed{})
	}
	switch {
	case f.spent > maxExpanded:
		return nil, fmt.Errorf("cannot read %s: its aliases and variables expand to more than %d MB", f.shown, maxExpanded>>20)
	case len(f.starts) > maxLaunches:
		return nil, fmt.Errorf("cannot read %s: it starts Claude Code more than %d times", f.shown, maxLaunches)
	}
	f.nameStarts()
	return f, err
}

// spend counts text that is made from the file's, and reports whether there may be more.
func (f *launchFile) spend(bytes int) bool {
	f.spent += bytes
	return f.spent <= maxExpanded && len(f.starts) <= maxLaunches
}

// add keeps a launch that takes up a stretch of the file.
func (f *launchFile) add(s *start, offset, first, last int) {
	s.file, s.File, s.offset, s.At = f, f.shown, offset, f.at(offset)
	s.lines = [2]int{f.at(first).Line, f.at(last).Line}
	f.starts = append(f.starts, s)
}

// nameStarts names each launch by what an edit elsewhere in the file leaves as it is, where it can.
func (f *launchFile) nameStarts() {
	slices.SortStableFunc(f.starts, func(a, b *start) int { return cmp.Compare(a.offset, b.offset) })
	inJob, inStep, seen := map[string]int{}, map[[2]string]int{}, map[string]int{}
	for _, s := range f.starts {
		inJob[s.job]++
		inStep[[2]string{s.job, s.step}]++
	}
	for _, s := range f.starts {
		seen[s.job]++
		switch {
		case s.job == "" && len(f.starts) == 1:
			s.Name = f.shown
		case s.job == "":
			s.Name = f.shown + ":run" + strconv.Itoa(seen[s.job])
		case inJob[s.job] == 1:
			s.Name = f.shown + ":" + s.job
		case s.step != "" && inStep[[2]string{s.job, s.step}] == 1:
			s.Name = f.shown + ":" + s.job + "/" + s.step
		default:
			s.Name = f.shown + ":" + s.job + "/" + strconv.Itoa(seen[s.job])
		}
	}
}

// where spells an offset for a sentence.
func (f *launchFile) where(offset int) string {
	return f.shown + ":" + strconv.Itoa(f.at(offset).Line)
}
