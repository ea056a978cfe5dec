package workflow

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/rules"
	"gatewalk/rules/pattern"
	"gatewalk/settings/internal/cmdline"
)

// claude_args looks like a shell line and is none: the action reads it, and the SDK writes the
// client's command line from the result.

// actionWord finds the words. A quote that is never closed is skipped.
var actionWord = pattern.Regexp(`(?:\\['" \t]|[^\s'"]|"(?:\\"|[^"])*?"|'(?:\\'|[^'])*?')+`)

// actionVariable is what the action takes for a variable. After a special name, it swallows one more character.
var actionVariable = pattern.Regexp(`^\$(\{[^}$]*\}|[*@#?$!_-](?s:.)?|\w+)`)

// noteDropped records that the action loses some text of claude_args.
func (a *action) noteDropped(text placed, clause, remedy string) {
	a.noteFault(rules.KeyDropped, text.at(), clause, remedy)
}

// splitArgs parts claude_args into words, without their quotes.
func (a *action) splitArgs(text placed) []placed {
	text = joinPlaced(slices.DeleteFunc(text.split("\n"), func(line placed) bool {
		return strings.HasPrefix(line.trimmed().parsable(), "#")
	}), "\n")
	var words []placed
	parsable := text.parsable()
	for _, span := range actionWord().FindAllStringIndex(parsable, -1) {
		word, comment := a.unquoteArg(text[span[0]:span[1]])
		if comment < 0 || len(word) > 0 {
			words = append(words, word)
		}
		if comment >= 0 {
			if _, later, _ := strings.Cut(parsable[span[0]+comment:], "\n"); strings.TrimSpace(later) != "" || len(word) > 0 {
				a.noteDropped(text[span[0]+comment:], "the action drops all of claude_args after this #, later lines too",
					"Give a comment a line of its own, and put a value with # in quotes.")
			}
			break
		}
	}
	return words
}

// unquoteArg returns a word's value, and the index at which a comment ends it, or -1.
func (a *action) unquoteArg(raw placed) (word placed, comment int) {
	parsable := raw.parsable()
	var quote byte
	for i := 0; i < len(raw); i++ {
		switch c := parsable[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			word = append(word, raw[i])
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == '#':
			return word, i
		case c == '\\' && (quote == 0 || i+1 < len(raw) && strings.IndexByte(`"\$`, parsable[i+1]) >= 0):
			if i++; i < len(raw) {
				word = append(word, raw[i])
			}
		case c == '$' && actionVariable().MatchString(parsable[i:]):
			variable := raw[i:][:len(actionVariable().FindString(parsable[i:]))]
			a.noteDropped(variable, "the action replaces "+variable.String()+" with nothing",
				"Write ${{ env.NAME }} for a variable's value, or put the $ in single quotes.")
			i += len(variable) - 1
		default:
			word = append(word, raw[i])
		}
	}
	return word, -1
}

// actionFlag is a flag of claude_args. The action keeps each once.
type actionFlag struct {
	name   string
	word   placed
	values []placed
}

func accumulates(flag string) bool {
	return cmdline.ListOf(flag) != "" || flag == "--mcp-config" || flag == "--add-dir"
}

// gatherFlags gives each flag its values. A few accumulate, and of any other the last wins.
func (a *action) gatherFlags(words []placed) []*actionFlag {
	var flags []*actionFlag
	named, texts := map[string]*actionFlag{}, parsableWords(words)
	isValue := func(i int) bool { return i < len(texts) && !strings.HasPrefix(texts[i], "--") }
	for i := 0; i < len(words); i++ {
		if isValue(i) {
			a.strayArg(words[i])
			continue
		}
		flag := named[texts[i]]
		if flag == nil {
			flag = &actionFlag{name: texts[i]}
			flags, named[flag.name] = append(flags, flag), flag
		}
		flag.word = words[i]
		switch {
		case !isValue(i+1) || texts[i+1] == "":
			if flag.values = nil; accumulates(flag.name) || flag.name == "--setting-sources" {
				a.noteDropped(flag.word, "no value follows "+flag.name+", so the action drops it, with any earlier values",
					"Give it a value that is not empty, with no backslash before it.")
			}
		case accumulates(flag.name):
			for ; isValue(i + 1); i++ {
				flag.values = append(flag.values, words[i+1])
			}
		default:
			i++
			flag.values = words[i : i+1 : i+1]
		}
	}
	return flags
}

func (a *action) strayArg(word placed) {
	a.mayBeFlags = append(a.mayBeFlags, word)
	switch {
	case word.startsUnknown():
		a.stateGuesses(word, "empty")
	case len(word) > 0 && word.String() != "-p":
		a.noteDropped(word, "the action ignores this word of claude_args, which is no flag's value",
			"Use long flags, and put a value with spaces in quotes.")
	}
}

// throughSDK returns the command line that the client gets for some words of claude_args.
func (a *action) throughSDK(words []placed) []placed {
	var args []placed
	for _, flag := range a.gatherFlags(words) {
		values := flag.values
		switch takes := cmdline.ArityOf(flag.name); {
		case len(values) > 0 && cmdline.ListOf(flag.name) != "":
			values = []placed{a.joinRules(values)}
		case flag.name == "--mcp-config":
			values = a.mergeConfigs(values)
		case len(values) == 0 && flag.name == "--tools":
			a.assume(flag.word.at(), "The action passes --tools without its empty value, and the client then fails "+
				"or takes the next flag for it. It is assumed to offer no built-in tool.")
			values = []placed{nil}
		case len(values) > 0 && (takes == cmdline.NoValue || strings.Contains(flag.name, "=")):
			a.strayArg(values[0])
			values = nil
		}
		readsItself := accumulates(flag.name) ||
			slices.Contains([]string{"--setting-sources", "--model", "--max-turns"}, flag.name)
		if (len(values) > 0 || !readsItself) && flag.name != "--" {
			args = append(append(args, flag.word), values...)
		}
	}
	return args
}

// joinRules makes one list of a flag's values. It is cut at every comma and joined by commas, so a
// rule that the words tear apart comes out changed.
func (a *action) joinRules(values []placed) placed {
	var items []placed
	pieces := map[string]bool{}
	for i, value := range values {
		if parsable := value.parsable(); i+1 < len(values) && strings.Count(parsable, "(") > strings.Count(parsable, ")") {
			a.noteDropped(value, "a rule with a space has no quotes around it, so the action puts a comma in the space's place",
				"Put the list in quotes.")
		}
		for _, item := range value.split(",") {
			// The action also drops repeats. Those of whole rules change nothing, and stay in view.
			text := item.trimmed().parsable()
			if text != "" && !pieces[text] {
				items = append(items, item.trimmed())
			}
			pieces[text] = strings.Contains(text, "(") != strings.Contains(text, ")")
		}
	}
	return joinPlaced(items, ",")
}

// allowedIn lists the allow rules among some words, by which the action chooses its servers.
func allowedIn(words []placed) []string {
	var allowed []string
	listing := false
	for _, word := range parsableWords(words) {
		if strings.HasPrefix(word, "--") {
			listing = cmdline.ListOf(word) == rules.AllowRule
		} else if listing {
			allowed = append(allowed, cmdline.SplitRules(word)...)
		}
	}
	return allowed
}

// mergeConfigs keeps the values of --mcp-config that the action passes on: those that are JSON
// or, if these and its own have no server, the last file.
func (a *action) mergeConfigs(values []placed) []placed {
	hasServers := a.hasServers()
	if len(values) == 1 && !hasServers {
		return values
	}
	var inline, files []placed
	for _, value := range values {
		if text := value.parsable(); json.Valid([]byte(text)) && len(gjson.Get(text, "mcpServers").Map()) > 0 {
			inline = append(inline, value)
		} else if value.hasUnknown() && !strings.Contains(text, ".json") {
			inline = append(inline, value) // It may be JSON.
		} else if len(value) > 0 && !json.Valid([]byte(text)) {
			files = append(files, value)
		}
	}
	if last := len(files) - 1; !hasServers && len(inline) == 0 && last >= 0 {
		inline, files = files[last:], files[:last]
	}
	for _, file := range files {
		a.noteDropped(file, "the action drops this --mcp-config, as it cannot merge a file with other servers",
			"Write the servers as JSON in claude_args, or put them in .mcp.json.")
	}
	slices.Reverse(inline) // Of two servers with one name, the last wins.
	return inline
}
