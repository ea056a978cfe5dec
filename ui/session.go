package ui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gatewalk/internal/history"
	"gatewalk/internal/running"
	"gatewalk/settings"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
)

// newestSession is the value of --session without a PID.
const newestSession = "newest"

// joinPID takes --session 4127 for --session=4127. A flag whose value is optional needs the sign.
func joinPID(args []string) []string {
	if i := slices.Index(args, "--session"); i >= 0 && i+1 < len(args) {
		if _, err := strconv.Atoi(args[i+1]); err == nil {
			return slices.Concat(args[:i], []string{args[i] + "=" + args[i+1]}, args[i+2:])
		}
	}
	return args
}

// joinSession takes the folder and the flags from the session that --session names, and says which that is.
func (in *invocation) joinSession() error {
	if in.demo || in.query.From != "" {
		return errors.New("--session asks about a running client, so it takes neither --demo nor --from")
	}
	host, err := settings.System(in.dir)
	if err != nil {
		return err
	}
	if in.session, err = in.findSession(host); err != nil {
		return err
	}
	s := in.session
	if in.query.Managed != "" {
		in.query.Managed = host.Abs(in.query.Managed)
	}
	in.dir, in.query.Launch = s.Dir, s.Launch(in.query.Launch)
	in.claudeLine = append([]string{"claude"}, in.query.Launch.Args...)
	const longest = 300
	in.notice(fmt.Sprintf("asking about Claude Code %s in %s: session %s", s.Version, s.Dir,
		layout.Excerpt(report.SessionLine(s.PID, s.Args), longest)))
	if warning := report.FarVersion("That session", s.Version); warning != "" {
		in.notice(warning)
	}
	return nil
}

func (in *invocation) findSession(host settings.Host) (running.Session, error) {
	if in.sessionFlag != newestSession {
		pid, err := strconv.Atoi(in.sessionFlag)
		if err != nil {
			return running.Session{}, fmt.Errorf("--session takes the PID of a running client, not %q", in.sessionFlag)
		}
		return running.Find(host, pid)
	}
	// Inside a session, another one's verdicts would pass for its own.
	if own, err := running.Own(host, ""); in.dir == "" && !errors.Is(err, running.ErrOutside) {
		return own, err
	}
	project := history.Project(host, host.Place())
	if here := running.List(host, project); len(here) > 0 {
		return here[0], nil
	}
	errs := []error{fmt.Errorf("no session of Claude Code is running in %s", project)}
	for _, s := range running.List(host, "") {
		errs = append(errs, fmt.Errorf("  --session=%d is running in %s", s.PID, s.Dir))
	}
	return running.Session{}, errors.Join(errs...)
}

// clientVersion is the release of the person's latest session. It is empty if no transcript says, and under
// --session, which tells of its own.
func (in *invocation) clientVersion() history.Version {
	if store, ok := history.StoreOf(in.host); ok && in.session.PID == 0 {
		return store.Version()
	}
	return ""
}
