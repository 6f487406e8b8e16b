package repro

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var (
	cliFlag  = flag.String("cli", "", "take the steps with the real `tofu`, `terraform` or `pulumi`, instead of testing")
	stopFlag = flag.Int("stop", -1, "with -cli, serve the provider of this `step` and leave the commands to you")
)

// cli is a real command-line tool, to which the test serves its provider.
type cli struct {
	// program is the file that holds a step.
	program string
	// serve starts a step's provider, and returns the environment in which the tool finds it.
	serve    func(t *testing.T, directory string, steps []step, index int) []string
	isPulumi bool
	setUp    []string
	// steps has the arguments for each kind of step. Any that it lacks is an up.
	steps map[operation][]string
}

func init() {
	playElsewhere = func(t *testing.T, steps []step) {
		if *cliFlag == "" {
			return
		}
		tool, ok := map[string]cli{"tofu": tofuCLI, "terraform": tofuCLI, "pulumi": pulumiCLI}[*cliFlag]
		if !ok {
			t.Fatal("-cli must be tofu, terraform or pulumi")
		}
		tool.play(t, steps)
		t.Skip("nothing is asserted with -cli")
	}
}

func (c cli) play(t *testing.T, steps []step) {
	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt)
	defer release()
	directory := t.TempDir()
	for index, s := range steps {
		if s.terraformOnly && c.isPulumi {
			continue
		}
		arguments, isSpecial := c.steps[s.op]
		if !isSpecial {
			arguments = c.steps[up]
		}
		source := c.program
		if index < len(steps)-1 {
			source = filepath.Join("steps", strconv.Itoa(index), c.program)
		}
		text, err := os.ReadFile(source)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(directory, c.program), text, 0o600))

		environment := c.serve(t, directory, steps, index)
		run := func(arguments []string) error {
			command := exec.Command(*cliFlag, arguments...)
			command.Dir, command.Env = directory, append(os.Environ(), environment...)
			command.Stdout, command.Stderr = os.Stdout, os.Stderr
			return command.Run()
		}
		if index == 0 && c.setUp != nil {
			must(t, run(c.setUp))
		}

		line := *cliFlag + " " + strings.Join(arguments, " ")
		fmt.Printf("\n=== Step %d, %s: %s\n", index, source, line)
		if index == *stopFlag {
			fmt.Printf("Serving until Ctrl-C. In another shell:\n\ncd %s\n", shellQuoted(directory))
			for _, variable := range environment {
				fmt.Println("export", shellQuoted(variable))
			}
			fmt.Println(line)
			<-interrupted.Done()
			return
		}
		if err := run(arguments); err != nil {
			// A tool that refuses the last step may be the very thing to see.
			if _, ran := err.(*exec.ExitError); !ran || index < len(steps)-1 && s.fail == "" {
				t.Fatalf("step %d: %v", index, err)
			}
			fmt.Printf("=== Step %d failed: %v\n", index, err)
		}
	}
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
