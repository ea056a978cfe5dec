// Package readonly knows which simple commands the client runs without a rule.
package readonly

import (
	"slices"
	"strings"
)

// Arg is one word of a simple command.
type Arg struct {
	Text    string // The value, without quotes.
	Raw     string // As typed.
	Glob    bool   // It has an unquoted glob.
	Expands bool   // It holds an expansion.
}

// Check reports whether the client treats a simple command as read-only. If it does not, but other
// forms of the command are, why is a clause that says what stands in the way.
func Check(args []Arg) (ok bool, why string) {
	if len(args) == 0 {
		return false, ""
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg.Text
	}
	line := strings.Join(words, " ") + " "
	if words[0] == "sed" {
		return SedReads(args), ""
	}
	return slices.ContainsFunc(strings.Split(commands, ","), func(name string) bool { return strings.HasPrefix(line, name+" ") }), ""
}

// SedReads reports whether a sed command only prints. args starts with sed itself.
func SedReads(args []Arg) bool { return len(args) > 1 && args[1].Text == "-n" }

// SedEdits reports whether a sed command is one that acceptEdits approves: it only prints, or makes
// a plain substitution, perhaps in place. args starts with sed itself.
func SedEdits(args []Arg) bool {
	return SedReads(args) || slices.ContainsFunc(args, func(arg Arg) bool { return strings.HasPrefix(arg.Text, "s/") })
}

const commands = "ls,tree,pwd,whoami,id,hostname,uname,date,free,locale,arch,history,true,false,sleep,seq,test,[,echo,cat,head,tail,wc,stat,file," +
	"hexdump,od,md5sum,sha1sum,basename,dirname,readlink,which,type,man,help,diff,sort,uniq,cut,column,fold,fmt,grep,fgrep,rg,fd,fdfind,find,jq,ps,pgrep,lsof,cd," +
	"git status,git log,git diff,git show,git blame,git rev-parse,git ls-files,git grep,docker ps,docker images,docker logs,docker inspect"
