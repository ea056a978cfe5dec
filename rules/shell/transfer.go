package shell

import (
	"path"
	"slices"
	"strings"
)

// landings returns the paths that some files have once they are in a folder. Under a wildcard the client tries none.
func landings(folder Word, files []Word) []Word {
	if folder.Glob {
		return nil
	}
	var paths []Word
	for _, file := range files {
		paths = append(paths, literal(path.Join(folder.Text, path.Base(file.Text))))
	}
	return paths
}

// flaggedTransfer returns the paths of cp or mv where -t names the folder, or -S takes a word. The client tries
// its deny rules on these too, and still takes the last operand to be written, and a flag's next
// word to be read (transfers/allowed).
func flaggedTransfer(name string, args []Word) []File {
	var operands, folders, values []Word
	for i := 0; i < len(args); i++ {
		if args[i].Text == "--" {
			operands = append(operands, args[i+1:]...)
			break
		}
		flag, value := transferFlag(args[i].Text)
		if flag != 0 && value == "" && i+1 < len(args) {
			i++
			value, values = args[i].Text, append(values, args[i])
		}
		if flag == 't' {
			folders = append(folders, literal(value))
		} else if flag == 0 && !isFlag(args[i].Text) {
			operands = append(operands, args[i])
		}
	}
	hasValue := slices.ContainsFunc(args, func(w Word) bool { flag, _ := transferFlag(w.Text); return flag != 0 })
	if !hasValue {
		return nil
	}
	last := max(len(operands)-1, 0)
	written := slices.Concat(folders, operands[last:])
	if folders == nil {
		folders, operands = operands[last:], operands[:last]
	}
	for _, folder := range folders {
		written = append(written, landings(folder, operands)...)
	}
	if name == "mv" {
		written = append(written, operands...)
	}
	return append(used(Reads|Implied, slices.Concat(operands, values)), used(Writes|Implied, written)...)
}

// transferFlag finds -t or -S in a word, in any spelling, with the value that is attached. It returns 0 for neither.
func transferFlag(word string) (letter byte, value string) {
	name, value, _ := strings.Cut(word, "=")
	abbreviates := func(flag string) bool { return len(name) > 2 && strings.HasPrefix(flag, name) }
	switch i := strings.IndexAny(word, "tS"); {
	case abbreviates("--target-directory"):
		return 't', value
	case abbreviates("--suffix"):
		return 'S', value
	case i > 0 && word[0] == '-' && word[1] != '-':
		return word[i], strings.TrimPrefix(word[i+1:], "=")
	}
	return 0, ""
}
