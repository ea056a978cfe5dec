package workflow

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gatewalk/rules/pattern"
)

// Survey is all that some files say about starting the client, for comparing two versions of them.
// So that the release of the action is no change, each is taken to add what the current one does.
type Survey struct {
	Launches []*Launch
	Callers  []*Launch // The steps and jobs that use a workflow or an action that starts the client.

	machine  Machine
	files    map[string]*launchFile
	problems map[string]error
}

// NewSurvey reads some files, of any language.
func NewSurvey(m Machine, names []string) Survey {
	m.anyRelease = true
	s := Survey{problems: map[string]error{}, machine: m, files: map[string]*launchFile{}}
	for _, name := range names {
		s.read(name)
	}
	return s
}

// SurveyLaunch reads only the launch that FILE[:JOB] names.
func SurveyLaunch(m Machine, from string) (Survey, error) {
	m.anyRelease = true
	launch, err := Find(m, from)
	if err != nil {
		return Survey{}, err
	}
	name, _ := Locate(m, from)
	launch.noteTerms()
	return Survey{Launches: []*Launch{launch}, files: map[string]*launchFile{name: launch.file}}, nil
}

// Options lists a file's permission options that none of its launches accounts for. It reports false if
// the file does not start the client, and fails if it cannot be read.
func (s Survey) Options(name string) (terms []Term, startsClient bool, err error) {
	f := s.files[name]
	if s.problems[name] != nil || f == nil || !f.startsClient() {
		return nil, false, s.problems[name]
	}
	return f.looseOptions(), true, f.checkSize()
}

// IsWorkflow reports whether GitHub runs a file, as a workflow or as an action.
func IsWorkflow(name string) bool {
	isAction := strings.TrimSuffix(path.Base(name), path.Ext(name)) == "action"
	return IsYAML(name) && (isAction || strings.HasSuffix(path.Dir(name), "/"+Dir))
}

var shellScript, firstLine = pattern.Regexp(`^#!.*\b(ba|da|k|z)?sh\b`), pattern.Regexp(`^#!.*\n`)

// IsShell reports whether a file is a shell script, by its name or its first line.
func IsShell(name, text string) bool {
	return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" || shellScript().MatchString(text)
}

// SameScript reports whether two versions of a file are one shell script, but for comments, layout and
// how the first line finds the shell.
func SameScript(name, before, after string) bool {
	bare := func(text string) string {
		tree, err := parseScript(text)
		var printed strings.Builder
		if !IsShell(name, text) || err != nil || syntax.NewPrinter(syntax.Minify(true)).Print(&printed, tree) != nil {
			return text
		}
		return firstLine().FindString(text) + printed.String()
	}
	usual := strings.NewReplacer("#!/usr/bin/env ", "#!", "#!/usr/bin/", "#!", "#!/bin/", "#!")
	sameLineEnds := strings.Contains(before, "\r") == strings.Contains(after, "\r") // A shell trips over CRLF.
	return before != "" && sameLineEnds && usual.Replace(bare(before)) == usual.Replace(bare(after))
}

// read adds a file, once, and returns it. It returns nil for one that is not there.
func (s *Survey) read(name string) *launchFile {
	if f, known := s.files[name]; known {
		return f
	}
	f, err := openLaunchFile(s.machine, name)
	s.files[name] = f
	switch {
	case errors.Is(err, ErrNoLaunch):
		return nil
	case err != nil:
	case IsWorkflow(name):
		err = f.findLaunches(mentionsClient(f.text) || strings.Contains(f.text, "./"))
	case IsShell(name, f.text):
		_ = f.findLaunches(mentionsClient(f.text)) // In a script for another shell, every option is a loose one.
	}
	if err == nil {
		s.add(f)
		err = f.checkSize()
	}
	if err != nil {
		s.problems[name] = err
	}
	return f
}

func (s *Survey) add(f *launchFile) {
	for _, st := range f.uses {
		s.addCaller(st)
	}
	for _, launch := range f.launches {
		if launch.err == nil {
			launch.noteTerms()
			s.Launches = append(s.Launches, launch)
		}
	}
}

// addCaller adds a step or a job if what it uses starts the client. Of another repository, only the name tells.
func (s *Survey) addCaller(st step) {
	f, uses := st.file, st.Member("uses")
	name, _, _ := strings.Cut(uses.Text, "@")
	var callee *launchFile
	if strings.HasPrefix(name, "./") {
		for _, file := range []string{"", "action.yml", "action.yaml"} {
			if file = path.Join(f.root, name, file); IsWorkflow(file) && callee == nil {
				callee = s.read(file)
			}
		}
	}
	if callee == nil && !mentionsClient(name) || callee != nil && !callee.startsClient() {
		return
	}
	c := f.newLaunch(&st, uses.NameOffset)
	c.Name = f.shown + ":" + c.jobID
	c.noteJob(true)
	c.spelled, c.Terms = name, append(c.Terms, c.Uses())
	c.noteArguments(callee)
	f.hasCallers, s.Callers = true, append(s.Callers, c)
}

func (f *launchFile) startsClient() bool {
	return len(f.launches) > 0 || f.hasCallers || MayStartClient(f.text)
}

// Uses is the term for what a step or a job uses, in any release.
func (s *Launch) Uses() Term {
	name, ref, _ := strings.Cut(s.step.Member("uses").Text, "@")
	if isPullRequest(ref) {
		name += "@" + ref
	}
	return Term{Kind: Opens, Name: "uses: " + name, At: s.At}
}

// isPullRequest reports whether an action's ref is one that anybody can push to.
func isPullRequest(ref string) bool { return strings.Contains(ref, "refs/pull/") }

// IdentityLevels is how many ways there are to tell that a launch of another version is the same one.
const IdentityLevels = 6

// Identity is what such a launch has in common with this one, the surest at level 0.
func (s *Launch) Identity(level int) string {
	job := s.File + ":" + s.jobID
	return [IdentityLevels]string{job + s.spelled, s.Name, job, s.spelled, s.jobID, ""}[level]
}

// SharesJob reports whether two launches stand in the same job of a workflow.
func (s *Launch) SharesJob(other *Launch) bool {
	return s.Runner && s.File == other.File && s.jobID == other.jobID
}

// Equals reports whether two launches start the client alike, whatever the files that they name may hold.
func (s *Launch) Equals(other *Launch) bool { return s.spelled == other.spelled }

// NamesFiles reports whether a launch brings settings, servers or plugins, and so may rest on other files.
func (s *Launch) NamesFiles() bool {
	named := s.Named()
	return strings.Join(named.MCPConfigs, "")+named.Settings+named.HostPolicy+named.Agents != "" || named.PluginDirs != nil
}

// spell puts all that bears on the launch's verdicts in one text.
func (s *Launch) spell() string {
	servers := make([]string, len(s.Servers))
	for i, server := range s.Servers {
		servers[i] = server.Off
	}
	return fmt.Sprintf("%q %q %q %q %q %q %v", joinPlaced(s.args, "\n"), s.settings, s.Command(), s.Dir, s.Env,
		servers, []bool{s.piped, s.HasSandbox, s.OtherServers})
}
