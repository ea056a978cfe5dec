//go:build record && linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"gatewalk/internal/dev/scenario"
)

// clientPath is where the jail has the client.
const clientPath = "/opt/client"

// jail holds the programs that are mounted into each scenario's own machine.
type jail struct{ self, client, pwsh string }

func (j jail) recordAll(scenarios []scenario.Scenario) ([]scenario.Scenario, error) {
	recorded, errs := make([]scenario.Scenario, len(scenarios)), make([]error, len(scenarios))
	slots := make(chan struct{}, runtime.NumCPU())
	var running sync.WaitGroup
	for i, s := range scenarios {
		slots <- struct{}{}
		running.Go(func() {
			recorded[i], errs[i] = j.record(s)
			<-slots
		})
	}
	running.Wait()
	return recorded, errors.Join(errs...)
}

func (j jail) record(s scenario.Scenario) (scenario.Scenario, error) {
	if j.pwsh == "" && strings.Contains(s.Env["PATH"], "/opt/pwsh") {
		return s, nil
	}
	recorded, err := j.run(s)
	if err != nil || !s.Hosted() {
		return recorded, err
	}
	// An SDK host gets some prompts that a terminal does not. A plain -p run tells which those are.
	plain := s
	plain.Args, plain.Calls = append([]string{"-p"}, s.Args...), nil
	var doubtful []*scenario.Call
	for i, call := range recorded.Calls {
		if call.Tool == "Bash" && (call.Code == "other" || call.Code == "mode:dontAsk") {
			plain.Calls, doubtful = append(plain.Calls, call), append(doubtful, &recorded.Calls[i])
		}
	}
	if len(doubtful) == 0 {
		return recorded, nil
	}
	plain, err = j.run(plain)
	for i, again := range plain.Calls {
		if again.Verdict != "" && again.Verdict != "deny" && again.Verdict != doubtful[i].Verdict {
			again.WithHost = doubtful[i].Verdict
			*doubtful[i] = again
		}
	}
	return recorded, err
}

// run records one scenario in a fresh jail.
func (j jail) run(s scenario.Scenario) (scenario.Scenario, error) {
	args := strings.Fields(`--unshare-all --die-with-parent --clearenv --uid 1000 --gid 1000 --setenv PATH /usr/bin:/bin
		--ro-bind /usr /usr --tmpfs /usr/local --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64
		--proc /proc --dev /dev --tmpfs /tmp --tmpfs /etc --tmpfs /home --tmpfs /srv`)
	args = append(args, "--ro-bind", j.client, clientPath)
	if j.pwsh != "" {
		args = append(args, "--ro-bind", j.pwsh, "/opt/pwsh")
	}
	for name := range parts() {
		args = append(args, "--ro-bind", j.self, scenario.Stubs+"/"+name)
	}
	var question bytes.Buffer
	if err := scenario.Write(&question, s.Unanswered()); err != nil {
		return s, err
	}
	command := exec.Command("bwrap", append(args, scenario.Stubs+"/inside")...)
	command.Stdin, command.Stderr = &question, os.Stderr
	answer, err := command.Output()
	if err != nil {
		return s, fmt.Errorf("%s: %w", s.Name, err)
	}
	var recorded scenario.Scenario
	err = json.Unmarshal(answer, &recorded)
	return recorded, err
}
