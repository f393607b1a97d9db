// Evcatalog works out who receives and handles each event of a RabbitMQ system,
// from its source code and its broker.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

// The exit codes.
const (
	exitClean = iota
	exitFindings
	exitCouldNotRun
)

// errFindings ends a check that has already printed why it fails.
var errFindings = errors.New("findings")

var errInterrupted = errors.New("interrupted")

// grace is how long an interrupted command has to tidy up. One that waits for input, or is deep in a library, never notices.
const grace = 2 * time.Second

// gcPercent lets the heap grow further than usual between collections. Most of what a scan builds stays in use
// until it ends, so at Go's default it would mark the same types and facts again and again.
const gcPercent = 300

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second signal ends the process at once
		time.Sleep(grace)
		printError(os.Stderr, errInterrupted)
		os.Exit(exitCouldNotRun)
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "evcatalog",
		Short: "Find out who receives and handles each RabbitMQ event",
		Long: `evcatalog reads routing keys, publishers and handlers from source code, and bindings
from the code, the broker or its definitions. It needs no configuration.

Exit codes: 0 clean, 1 findings at error level, 2 could not run.`,
		Example: `  evcatalog check                 fail on an event that is bound but not handled
  evcatalog build -o _site        write the catalogue as a static site`,
		Version: version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(buildCommand(), serveCommand(), checkCommand(), commentCommand(), diffCommand(),
		exportCommand(), routeCommand(), showCommand(), scanCommand(), rulesCommand(), initCommand(), versionCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for the flags", err, cmd.CommandPath())
	})
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case ctx.Err() != nil:
		err = errInterrupted
	}
	printError(stderr, err)
	return exitCouldNotRun
}

func printError(w io.Writer, err error) {
	for _, line := range errorLines(err) {
		fmt.Fprintln(w, "evcatalog:", line)
	}
}

// errorLines gives an error as it may be shown.
func errorLines(err error) (lines []string) {
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, report.Printable(withoutPasswords(line)))
		}
	}
	return lines
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  evcatalog version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "evcatalog version", version())
			return err
		},
	}
}

// release is set by make dist and make install.
var release string

func version() string {
	if release != "" {
		return release
	}
	// For a build from a clone, the go command puts the commit in it.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// credentials matches "user:password@" in a URL that was typed in the wrong place, whatever the password holds.
var credentials = regexp.MustCompile(`(:/+[^:/\s]*):\S*@`)

func withoutPasswords(message string) string {
	return facts.WithoutPasswords(credentials.ReplaceAllString(message, "$1:***@"))
}
