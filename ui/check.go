package ui

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gatewalk/rules"
	"gatewalk/ui/report"
	"gatewalk/ui/safe"
)

func checkCommand(in *invocation) *cobra.Command {
	var batch, markdown bool
	cmd := &cobra.Command{
		Use:   "check CALL [flags] [-- CLAUDE-FLAGS]",
		Short: "Give the verdict on one call, and the rule that decides it",
		Long: `Give the verdict on one call, and the rule that decides it.

CALL is a shell command, Tool(argument), a URL, an MCP tool's name, or JSON as
hooks and transcripts carry it. With -, it is read from standard input.

Exit code: 0 allow, 1 deny or hidden, 3 ask, 4 classifier, 2 error.`,
		Example: `  gatewalk check 'git push origin main'
  gatewalk check 'Read(.env)' --json
  gatewalk check 'npm test' -- -p --permission-mode acceptEdits`,
		Args:              oneCall,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case markdown && (in.json || batch):
				return errTwoFormats
			case batch && len(args) > 0:
				return errors.New("--batch reads its calls from standard input, so it takes no CALL")
			case batch:
				return in.checkBatch(os.Stdin)
			case len(args) == 0:
				return errors.New("check needs a call, such as: gatewalk check 'git push'")
			}
			return in.check(args[0], markdown)
		},
	}
	cmd.Flags().BoolVar(&batch, "batch", false, "answer each line of JSON on standard input with a line of JSON")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown, for a review or a wiki")
	return cmd
}

var errTwoFormats = errors.New("choose either --markdown or --json")

func (in *invocation) check(text string, _ bool) error {
	call, err := rules.ParseCall(text)
	if err != nil {
		return err
	}
	p, err := in.policyFor(call, nil)
	if err != nil {
		return err
	}
	d := p.Decide(call)
	if in.json {
		in.out.Write(append(report.AppendDecision([]byte{'{'}, p, &d), "}\n"...))
	} else {
		fmt.Fprintln(in.out, d.Verdict, safe.Line(d.Reason))
	}
	return verdictCode(d.Verdict)
}

func verdictCode(verdict rules.Verdict) error {
	switch verdict {
	case rules.Allow:
		return nil
	case rules.Ask:
		return exitAsk
	case rules.Classifier:
		return exitClassifier
	default:
		return exitFailed
	}
}
