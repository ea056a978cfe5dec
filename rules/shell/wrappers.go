package shell

import (
	"slices"
	"strings"

	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/internal/wordset"
)

// wrapper is a command that runs the rest of its words as another.
type wrapper struct {
	names    string
	valued   string // Its flags that take the next word as a value.
	script   string // Its flags whose value is the command itself.
	operands int    // Words of its own between its flags and the command.

	launcher   bool       // Deny and ask rules see through it, however it is used. See also [transparent].
	unfollowed bool       // No rule with a * approves what it starts.
	setAside   runnerKind // How the client reads it in a rule that auto mode may set aside.
}

var wrappers = []wrapper{
	{names: "sudo",
		valued:   "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type",
		launcher: true, setAside: runsScript},
	{names: "doas", valued: "-u -C -a", launcher: true, setAside: runsNextWord},
	{names: "pkexec", valued: "--user", launcher: true, setAside: runsNextWord},
	{names: "env", valued: "-u -C --unset --chdir", script: "-S --split-string", launcher: true, setAside: runsScript},
	{names: "xargs",
		valued:   "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-lines --max-procs --max-chars",
		launcher: true, setAside: runsNextWord},
	{names: "exec", valued: "-a", launcher: true, setAside: runsScript},
	{names: "nocorrect", launcher: true},
	{names: "timeout", valued: "-k -s --kill-after --signal", operands: 1, launcher: true, setAside: runsAfterOperand},
	{names: "time", valued: "-f -o", launcher: true, setAside: runsNextWord},
	{names: "watch", valued: "-n --interval", launcher: true, unfollowed: true, setAside: runsText},
	{names: "setsid", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "ionice", valued: "-c -n -p --class --classdata", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "flock", valued: "-w -E --timeout", script: "-c --command", operands: 1, launcher: true,
		unfollowed: true, setAside: runsAfterOperand},
	{names: "strace", valued: "-o -e -p -s -u -E -P -a -I -b", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "ltrace", valued: "-o -e -p -s -u -l -a -n", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "taskset chrt", operands: 1, launcher: true, unfollowed: true, setAside: runsAfterOperand},
	{names: "unshare", valued: "-S -G -R -w", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "nsenter", valued: "-t -S -G --target", launcher: true, unfollowed: true, setAside: runsNextWord},
	{names: "script", script: "-c --command", operands: 1, launcher: true, unfollowed: true, setAside: runsAnyway},
	{names: "genv", valued: "-u -C", setAside: runsScript},
	{names: "nice gnice", valued: "-n", setAside: runsNextWord},
	{names: "chroot gchroot gtimeout setarch rsh ssh", operands: 1, setAside: runsAfterOperand},
	{names: "arch builtin caffeinate command coproc fakechroot fakeroot firejail gnohup gstdbuf gtime " +
		"noglob nohup proot rlwrap " +
		"sandbox-exec setpriv stdbuf taskpolicy unbuffer valgrind", setAside: runsNextWord},
	{names: "cross-env dotenv xvfb-run", valued: "-e -f -s"},
}

// wrapperNamed returns a program's row among the wrappers, or an empty one.
func wrapperNamed(name string) wrapper { return wrappersByName[name] }

var wrappersByName = func() map[string]wrapper {
	index := map[string]wrapper{}
	for _, w := range wrappers {
		for name := range strings.FieldsSeq(w.names) {
			index[name] = w
		}
	}
	return index
}()

// Wraps reports whether a command is a wrapper, such as sudo or timeout. If so, inner is the index
// of the word that names what it runs: past the end if there is none, or if that is a quoted script.
func Wraps(tokens []Token) (inner int, ok bool) {
	w := wrapperNamed(baseName(tokens[0].Text))
	if w.names == "" {
		return 0, false
	}
	words := make([]Word, len(tokens))
	for i, token := range tokens {
		words[i] = token.Word
	}
	rest := w.inner(words)
	if inner = len(words) - len(rest); inner < 1 || len(rest) == 0 || rest[0].Text != words[inner].Text {
		return len(words), true
	}
	return inner, true
}

// inner returns the command that a launcher runs.
func (l wrapper) inner(words []Word) []Word {
	operands := l.operands
	for i := 1; i < len(words); i++ {
		text := words[i].Text
		_, _, assigns := cutAssign(text)
		flag, value, joined := strings.Cut(text, "=")
		switch {
		case wordset.In(text, l.script) && i+1 < len(words):
			return append(splitScript(words[i+1].Text), words[i+2:]...)
		case joined && wordset.In(flag, l.script):
			return append(splitScript(value), words[i+1:]...)
		case wordset.In(text, l.valued):
			i++
		case isFlag(text) || assigns:
		case operands > 0 && (l.setAside != runsAnyway || i+1 < len(words)): // The last word of script is its command.
			operands--
		case l.setAside == runsText:
			return append(splitScript(text), words[i+1:]...)
		default:
			return words[i:]
		}
	}
	return nil
}

func splitScript(text string) []Word {
	var words []Word
	for _, field := range Fields(text) {
		words = append(words, literal(field))
	}
	return words
}

// transparent counts the leading words that make up a wrapper which every rule sees through. It is
// 0 if there is none, or if no command follows.
func transparent(name string, words []Word) int {
	at := func(i int) string { return first(words[min(i, len(words)):]) }
	n := 1
	switch name {
	case "time", "nohup", "builtin", "noglob":
	case "command":
		if at(n) == "-p" {
			n++
		}
		if at(n) == "--" {
			n++
		}
		if isFlag(at(n)) {
			return 0
		}
	case "nice":
		if at(n) == "-n" && isNumber(strings.TrimPrefix(at(n+1), "-")) {
			n += 2
		} else if isFlag(at(n)) && isNumber(at(n)[1:]) {
			n++
		}
	case "stdbuf":
		for len(at(n)) > 2 && wordset.In(at(n)[:2], "-i -o -e") {
			n++
		}
		if n == 1 {
			return 0
		}
	case "timeout":
		if n = timeoutLength(words); n == 0 {
			return 0
		}
	default:
		return 0
	}
	if n >= len(words) {
		return 0
	}
	return n
}

// timeoutLength counts timeout, its flags and its duration. It is 0 if the client cannot read them.
func timeoutLength(words []Word) int {
	for i := 1; i < len(words); i++ {
		text := words[i].Text
		flag, _, _ := strings.Cut(text, "=")
		switch {
		case wordset.In(text, "-k -s --kill-after --signal"):
			i++
		case wordset.In(flag, "-v --verbose --foreground --preserve-status --kill-after --signal"):
		case len(text) > 2 && wordset.In(text[:2], "-k -s"):
		default:
			whole, fraction, dotted := strings.Cut(strings.TrimRight(text, "smhd"), ".")
			if isNumber(whole) && (!dotted || isNumber(fraction)) {
				return i + 1
			}
			return 0
		}
	}
	return 0
}

// envLength counts env and what it sets. It is 0 if the client cannot read them.
func envLength(words []Word) int {
	for i := 1; i < len(words); i++ {
		switch text := words[i].Text; {
		case text == "-u":
			i++
		case wordset.In(text, "-i -0 -v"), !isFlag(text) && strings.Contains(text, "="):
		case isFlag(text):
			return 0
		default:
			return i
		}
	}
	return len(words)
}

func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

// Program returns the words of the program that the command runs, behind env and the transparent
// wrappers. The client checks that program's files.
func (c *Command) Program() []Word {
	words := c.Words
	for {
		name := baseName(first(words))
		n := transparent(name, words)
		if name == "env" {
			n = envLength(words)
		}
		if n == 0 || n == len(words) {
			return words
		}
		words = words[n:]
	}
}

// unwrapped returns the words behind the wrappers that allow rules see through.
func (c *Command) unwrapped() []Word {
	words := c.Words
	for n := transparent(first(words), words); n > 0; n = transparent(first(words), words) {
		words = words[n:]
	}
	return words
}

// Stripped returns the command as allow rules also see it: without harmless variables and
// transparent wrappers, and without quotes around its name.
func (c *Command) Stripped() string {
	if len(c.starts) == 0 || len(c.Words) == 0 {
		return c.Text
	}
	if i := slices.IndexFunc(c.Assigns, func(a Assign) bool { return !a.skippable() }); i >= 0 {
		return c.Text[c.starts[i]:]
	}
	return c.textOf(c.unwrapped())
}

// textOf returns the typed text of the command's last words, with the first of them unquoted.
func (c *Command) textOf(words []Word) string {
	text := c.Text[c.starts[len(c.starts)-len(words)]:]
	if rest, ok := strings.CutPrefix(text, words[0].Raw); ok && words[0].Raw != words[0].Text && !words[0].Expands {
		return words[0].Text + rest
	}
	return text
}

// HidingVariable returns the leading assignment that hides the command from allow rules, or "".
func (c *Command) HidingVariable() string {
	for _, assign := range c.Assigns {
		if !assign.skippable() {
			return assign.Name
		}
	}
	return ""
}

// maxLayers is how many wrappers deep a command is followed.
const maxLayers = 32

// Spellings returns every form of the command that deny and ask rules are tried on, the typed one
// first: without any variables, behind each wrapper, without quotes and without the program's folder.
func (c *Command) Spellings() []string {
	if c.known != nil {
		return c.known.spellings
	}
	return c.spellings(true)
}

// HookSpellings returns the forms that a hook's condition is tried on. It takes /bin/rm for another
// program than rm.
func (c *Command) HookSpellings() []string { return c.spellings(false) }

func (c *Command) spellings(byName bool) []string {
	forms := []string{c.Text}
	add := func(form string) {
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	add(c.Stripped())
	words := c.Words
	for layer := 0; len(words) > 0 && layer < maxLayers; layer++ {
		name := baseName(words[0].Text)
		name = name[strings.LastIndexByte(name, '\\')+1:]
		if !byName && !wrapperNamed(name).launcher {
			name = words[0].Text
		}
		typed := ""
		if len(c.starts) > 0 && &words[len(words)-1] == &c.Words[len(c.Words)-1] {
			typed = c.textOf(words)
			add(typed)
		}
		spelledOddly := strings.ContainsAny(typed, "\"'\\\t") || strings.Contains(typed, "  ")
		if typed == "" || name != words[0].Text || spelledOddly {
			joined := join(words)
			add(joined)
			add(joined[len(words[0].Text)-len(name):])
			if rest, ok := strings.CutPrefix(typed, words[0].Text); ok {
				add(name + rest)
			}
		}
		if certain := withoutUncertain(words); len(certain) < len(words) {
			add(join(certain))
		}
		if end := len(name) - len(".exe"); byName && end >= 0 && strings.EqualFold(name[end:], ".exe") {
			add(name[:end] + join(words)[len(words[0].Text):])
		}
		words = launched(name, words)
	}
	return forms
}

// WithoutHome returns the command without each argument that is just $HOME, or "" if it has none.
// A deny or ask rule without a star matches that form too.
func (c *Command) WithoutHome() string {
	isHome := func(w Word) bool { return w.Raw == "$HOME" }
	if !slices.ContainsFunc(c.Words, isHome) {
		return ""
	}
	return join(slices.DeleteFunc(slices.Clone(c.Words), isHome))
}

var oneVariable = pattern.Regexp(`^\$(\w+|[@*]|\{[^{}]*\})$`)

// withoutUncertain drops the arguments that may come to nothing: an empty one, or one that is all an
// unknown variable. A substitution ends the command (shell/vanishing-deny).
func withoutUncertain(words []Word) []Word {
	substitutes := func(w Word) bool {
		return strings.HasPrefix(w.Raw, "$(") || strings.HasPrefix(w.Raw, "<(") || strings.HasPrefix(w.Raw, "`")
	}
	vanishes := func(w Word) bool {
		unresolved := strings.HasPrefix(w.Raw, "$") && (w.Text == w.Raw || w.Text == Unknown)
		return w.Text == "" || strings.HasPrefix(w.Raw, "$'") || unresolved && oneVariable().MatchString(w.Raw)
	}
	if i := slices.IndexFunc(words[1:], substitutes); i >= 0 {
		words = words[:i+1]
	}
	if !slices.ContainsFunc(words[1:], vanishes) {
		return words
	}
	return append(words[:1:1], slices.DeleteFunc(slices.Clone(words[1:]), vanishes)...)
}

// launched returns the command behind any wrapper, or nil.
func launched(name string, words []Word) []Word {
	if n := transparent(name, words); n > 0 && name != "time" {
		if words[n].Text != "--" && isFlag(words[n].Text) {
			return nil
		}
		return wrapper{}.inner(words[n-1:])
	}
	if name == "timeout" && first(words[1:]) != "--" {
		return nil
	}
	if w := wrapperNamed(name); w.launcher {
		return w.inner(words)
	}
	return nil
}

func join(words []Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}

// ProgramText returns the command from its program on.
func (c *Command) ProgramText() string {
	if len(c.starts) == 0 || len(c.Words) == 0 {
		return c.Text
	}
	return c.textOf(c.Program())
}
