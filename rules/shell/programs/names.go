package programs

import (
	"path"
	"strings"
	"unicode"
)

// ByName guesses what a subcommand, task or script does from the words of its name. In camel case the
// first word is the verb, so deployDocs publishes and assembleRelease does not; the last may name a secret.
func ByName(name string) Ability {
	does := meaningOf(name)
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(":-_./,", r) }) {
		words := camelWords(part)
		does |= meaningOf(part) | meaningOf(words[0]) | meaningOf(words[len(words)-1])&Uncovers
	}
	return does | meaningOf(strings.Join(strings.FieldsFunc(name, unicode.IsPunct), ""))&Destroys
}

// ByToolName guesses what an MCP tool does from the words of its name.
func ByToolName(name string) (does Ability) {
	for part := range strings.FieldsFuncSeq(name, unicode.IsPunct) {
		for _, word := range camelWords(part) {
			meaning := meaningOf(word)
			if listed("(tool-verbs)", strings.ToLower(word)) {
				meaning = Acts
			}
			if does&Looks != 0 { // What follows a verb that looks is its object, as in get_release.
				meaning &= Uncovers
			}
			does |= meaning
		}
	}
	return does
}

// camelWords cuts a text before each capital that follows a small letter.
func camelWords(text string) []string {
	var words []string
	start, afterSmall := 0, false
	for i, r := range text {
		if afterSmall && unicode.IsUpper(r) {
			words, start = append(words, text[start:i]), i
		}
		afterSmall = !unicode.IsUpper(r)
	}
	return append(words, text[start:])
}

func meaningOf(word string) Ability {
	if row := named("(words)").Sub(strings.ToLower(word)); row != nil {
		return row.does
	}
	return 0
}

func listed(list, word string) bool { return named(list).Sub(word) != nil }

// isVerb tells the describe-instances of aws ec2 describe-instances from the ec2.
func isVerb(name string) bool {
	verb, _, _ := strings.Cut(name, "-")
	return ByName(verb)&^(Uncovers|Builds) != 0 && !listed("(cloud-services)", name) || listed("(cloud-verbs)", verb)
}

// WithoutEverydayWords takes out of a name the harmless words that hold a secret's name by chance.
func WithoutEverydayWords(name string) string {
	for part := range strings.FieldsFuncSeq(name, unicode.IsPunct) {
		for _, word := range camelWords(part) {
			if listed("(everyday-words)", strings.ToLower(word)) {
				name = strings.Replace(name, word, "x", 1)
			}
		}
	}
	return name
}

// IsScript reports whether a file's name says that it can be run.
func IsScript(name string) bool { return listed("(scripts)", path.Ext(name)) }

// IsCode reports whether a file's name says that it can be run, or that an interpreter runs it.
func IsCode(name string) bool { return IsScript(name) || listed("(sources)", path.Ext(name)) }

// IsFlag reports whether a word is a flag. A lone - is none.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// IsName reports whether a word looks like a subcommand or a task, rather than a file or a value.
func IsName(word string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return word != "" && strings.IndexAny(word, letters+":") == 0 && strings.Trim(word, letters+"0123456789-_:") == ""
}

func isCmdlet(word string) bool {
	isCapital := func(text string) bool { return text != "" && 'A' <= text[0] && text[0] <= 'Z' }
	verb, thing, _ := strings.Cut(word, "-")
	return isCapital(verb) && isCapital(thing)
}

// IsHostName reports whether a word ends as hosts do, and no usual file does.
func IsHostName(word string) bool { return listed("(domains)", path.Ext(word)) }
