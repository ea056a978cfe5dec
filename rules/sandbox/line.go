package sandbox

import (
	"cmp"
	"net"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// Forecast is what the sandbox does to one command of a line.
type Forecast struct {
	Met []Met // The accesses that do not simply pass.
	// Unknown says that it may touch more than gatewalk can tell, as a script or an unknown program does.
	Unknown bool
	Hosts   []Access // All that it is known to connect to, whatever becomes of that.
}

// Met is an answer, with the word that names its target. That is empty if the table of programs does.
type Met struct {
	Answer
	Word shell.Word
}

// Foresee judges what each command of a line is known to touch: by its redirections and operands, and
// by the table of programs.
func (b *Box) Foresee(line *shell.Line) []Forecast {
	return (&run{Box: b, dir: b.p.Here()}).line(line)
}

// run follows a line from command to command.
type run struct {
	*Box
	dir       string // Empty once a cd has led somewhere unknown.
	variables []shell.Assign
	unless    string // The variable that turns off the Poll which is being judged.
	serves    bool   // An earlier command runs in the background, and may be the local server that a later one wants.
	forecast  *Forecast
}

func (r run) line(line *shell.Line) []Forecast {
	forecasts := make([]Forecast, len(line.Commands))
	after := map[int]string{} // The folder to return to, by where a subshell ends.
	for i := range line.Commands {
		c := &line.Commands[i]
		for _, group := range line.Subshells {
			if dir, entered := after[group.End]; entered && c.At.Start >= group.End {
				r.dir = dir
				delete(after, group.End)
			} else if !entered && group.Start <= c.At.Start && c.At.Start < group.End {
				after[group.End] = r.dir
			}
		}
		r.forecast = &forecasts[i]
		for _, redirect := range slices.Concat(c.Redirects, c.Enclosing) {
			action := Read
			if redirect.Writes {
				action = Write
			}
			r.touch(action, redirect.Target)
		}
		r.command(c)
	}
	return forecasts
}

func (r *run) command(c *shell.Command) {
	switch words := c.Program(); {
	case c.ChangesFolder():
		folder := shell.Word{Text: "~", Raw: "~"}
		if len(words) > 1 {
			folder = words[len(words)-1]
		}
		r.touch(Look, folder)
		if r.dir = r.path(folder); folder.Text == "-" || c.Name() == "popd" {
			r.dir = ""
		}
	case c.Name() == "export":
		for _, word := range words[1:] {
			name, value, _ := strings.Cut(word.Text, "=")
			r.variables = append(r.variables, shell.Assign{Name: name, Value: shell.Word{Text: value, Raw: value}})
		}
	default:
		r.program(c)
	}
	r.serves = r.serves || c.Background
}

// program judges a command that leaves the shell as it finds it.
func (r run) program(c *shell.Command) {
	known := programs.Touches(c)
	r.variables, r.forecast.Unknown = slices.Concat(r.variables, c.Assigns), r.forecast.Unknown || known.Partial
	if known.Folder.Raw != "" {
		r.dir = r.path(known.Folder)
	}
	if known.Script != "" {
		for _, inner := range r.line(shell.Parse(known.Script, r.place.Home)) {
			r.forecast.Met, r.forecast.Unknown = append(r.forecast.Met, inner.Met...), r.forecast.Unknown || inner.Unknown
		}
	}
	for _, touch := range known.Touches {
		action := Action(touch.Action)
		switch {
		case touch.Fixed != "":
			r.touchFixed(action, touch.Fixed)
		case action.Kind() == "host":
			r.connect(action, touch.Word, touch.Remote)
		case touch.IfExists && !touch.Word.Glob && !r.exists(r.path(touch.Word)):
		case touch.Source.Raw != "" && r.place.Files.Kind(r.path(touch.Word)) == rules.Folder:
			r.judge(Access{action, path.Join(r.path(touch.Word), path.Base(touch.Source.Text))}, touch.Word)
		default:
			r.touch(action, touch.Word)
		}
	}
}

// touchFixed judges a target that the table gives. A program reads its own files only where they exist.
func (r run) touchFixed(action Action, text string) {
	text, r.unless, _ = strings.Cut(text, " unless ")
	target := r.expand(text, r.variable)
	if action.Kind() != "host" {
		target = r.path(shell.Word{Text: target, Raw: target})
	}
	if target == "" || action != Read || r.exists(target) {
		r.judge(Access{action, target}, shell.Word{})
	}
}

// mostMatches is how many of the files that a wildcard matches are judged.
const mostMatches = 200

func (r *run) touch(action Action, word shell.Word) {
	target := r.path(word)
	if !word.Glob || target == "" {
		r.judge(Access{action, target}, word)
		return
	}
	matches := []string{"/"}
	for part := range strings.SplitSeq(target[1:], "/") {
		var next []string
		for _, folder := range matches {
			for _, name := range r.place.Files.List(folder) {
				if ok, _ := path.Match(part, name); ok && (name[0] != '.' || part[0] == '.') && len(next) < mostMatches {
					next = append(next, path.Join(folder, name))
				}
			}
		}
		matches = next
	}
	for _, match := range matches {
		r.judge(Access{action, match}, word)
	}
}

// judge notes what becomes of an access, once for each reason. An empty target is unknown.
func (r *run) judge(access Access, word shell.Word) {
	if access.Target == "" {
		r.forecast.Unknown = true
		return
	}
	if access.Action.Kind() == "host" {
		r.forecast.Hosts = append(r.forecast.Hosts, access)
	}
	if name, off, _ := strings.Cut(r.unless, "="); name != "" && path.Base(r.variable(name)) == off {
		return // Base, since a value on the line is taken for a path.
	}
	answer := r.Judge(access)
	answer.Unless = r.unless
	repeats := func(m Met) bool { return m.Why == answer.Why || m.Word == word && word.Glob && m.Cause == answer.Cause }
	if answer.Effect != Passes && !slices.ContainsFunc(r.forecast.Met, repeats) {
		r.forecast.Met = append(r.forecast.Met, Met{answer, word})
	}
}

// path resolves a word, or returns "" if only running the line would tell.
func (r *run) path(word shell.Word) string {
	text := word.Text
	if word.Expands || strings.Contains(word.Text, "$") && !strings.Contains(word.Raw, "'") {
		text = r.expand(strings.ReplaceAll(word.Raw, `"`, ""), r.ambient)
	}
	if text == "" || strings.ContainsAny(text, "`{") || r.dir == "" && !strings.ContainsAny(text[:1], "/~") {
		return ""
	}
	return r.place.AbsFrom(r.dir, text)
}

// expand fills in $NAME and ${NAME:-default}, and returns "" if a value is unknown.
func (r *run) expand(text string, lookup func(name string) string) string {
	known := !strings.Contains(text, "$(")
	text = os.Expand(text, func(reference string) string {
		name, fallback, _ := strings.Cut(reference, ":-")
		value := cmp.Or(lookup(name), r.expand(fallback, lookup))
		known = known && value != ""
		return value
	})
	if !known {
		return ""
	}
	return text
}

// ambient gives the variables that every sandboxed command has.
func (r *run) ambient(name string) string {
	return map[string]string{"HOME": r.place.Home, "PWD": r.dir, "TMPDIR": r.place.TempDir}[name]
}

// variable gives those that the table of programs names, as the line, the settings or the environment set them.
func (r *run) variable(name string) string {
	for _, assign := range slices.Backward(r.variables) {
		if assign.Name == name {
			return cmp.Or(r.path(assign.Value), "$unknown")
		}
	}
	switch {
	case name == "GIT":
		return r.repository()
	case name == "CACHES" && !r.linux:
		return "~/Library/Caches"
	case name == "CACHES":
		return cmp.Or(r.variable("XDG_CACHE_HOME"), "~/.cache")
	}
	return cmp.Or(r.ambient(name), r.p.Value(rules.Key("env."+name)).Text, r.place.Getenv(name))
}

// repository returns the .git that git would use, or make.
func (r *run) repository() string {
	for dir := r.dir; len(dir) > 1; dir = path.Dir(dir) {
		if dir == r.place.Root {
			return r.gitFolder()
		} else if r.exists(dir + "/.git") {
			return dir + "/.git"
		}
	}
	return r.path(shell.Word{Text: ".git"})
}

// connect judges the host that a word names. With remote, the word may be a name in the repository's config.
func (r *run) connect(action Action, word shell.Word, remote bool) {
	address := word.Text
	if remote && !strings.Contains(address, ":") {
		_, section, _ := strings.Cut(r.place.Files.Text(r.repository()+"/config"), `[remote "`+address+`"]`)
		_, address, _ = strings.Cut(section, "url = ")
		if address, _, _ = strings.Cut(address, "\n"); !strings.Contains(address, ":") {
			return // It is a folder, or nothing.
		}
	}
	switch {
	case strings.Contains(address, "://"):
	case remote || action == Dial: // As in git@host:path.
		address, _, _ = strings.Cut(address, ":")
		address = "ssh://" + address
	default:
		address = "http://" + address
	}
	// Only the part before the path need be known.
	parts := strings.SplitN(address, "/", 4)
	u, err := url.Parse(strings.Join(parts[:3], "/"))
	switch {
	case err != nil || strings.ContainsAny(u.Host, "$"+shell.Unknown):
		r.forecast.Unknown = true
	case u.Hostname() != "" && (!r.serves || !isLocal(u.Hostname())):
		scheme := u.Scheme[strings.IndexByte(u.Scheme, '+')+1:]
		port := cmp.Or(u.Port(), map[string]string{"http": "80", "ssh": "22", "git": "9418"}[scheme], "443")
		r.judge(Access{action, net.JoinHostPort(u.Hostname(), port)}, word)
		if remote && scheme == "ssh" {
			r.touch(Read, shell.Word{Text: "~/.ssh/id_*", Glob: true})
		}
	}
}
