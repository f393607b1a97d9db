package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
)

type checkFlags struct {
	format                 *string
	strict, verbose        bool
	failOnAlert            bool
	service, writeBaseline string
	against, comment       string
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Fail on an event that is bound but not handled, and warn of other losses",
		Long:  "Print the findings and how much was verified. Exit 1 on an error, and 2 if nothing could be checked.",
		Example: `  evcatalog check
  evcatalog check services contracts --definitions rabbitmq/definitions.json
  evcatalog check --against origin/main            fail only on what this branch breaks
  evcatalog check --write-baseline baseline.json    accept today's findings
  evcatalog check --baseline baseline.json          fail only on new ones
  evcatalog check --service shipping --format github`,
	}
	from, flags := addSources(cmd), checkFlags{format: addFormat(cmd, "text", "json", "sarif", "github", "gitlab", "markdown")}
	cmd.Flags().StringVar(&flags.against, "against", "", "judge the change from `BASE`, a git revision or a catalog.json: fail on what it breaks or adds")
	cmd.Flags().StringVar(&flags.comment, "comment", "", "also write the result to `FILE`, as --format markdown prints it")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVar(&flags.failOnAlert, "fail-on-alert", false, "with --broker, also fail on a backlog, waiting dead letters or dropped messages")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "list every finding, and show how each name and each verdict was reached")
	cmd.Flags().StringVar(&flags.service, "service", "", "report only on the service with this `NAME`, and on the gaps that its events cause")
	cmd.Flags().StringVar(&flags.writeBaseline, "write-baseline", "", "record the findings in `FILE`, and pass")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		for _, name := range []string{"service", "write-baseline", "against", "comment"} { // as from a variable that is not set
			if f := cmd.Flags().Lookup(name); f.Changed && f.Value.String() == "" {
				return errors.New("--" + name + " is empty: give it a value, or leave it out")
			}
		}
		if flags.against != "" && flags.writeBaseline != "" {
			return errors.New("a baseline records all findings, and --against lets the base's pass: leave one of the two out")
		}
		from.writes = slices.DeleteFunc([]string{flags.writeBaseline, flags.comment}, func(path string) bool { return path == "" })
		from.withoutBaseline, from.withContext = flags.writeBaseline != "", flags.comment != "" || *flags.format == "markdown"
		g, settings, err := flags.load(cmd, from, dirs)
		if err == nil && flags.service != "" {
			err = rules.Focus(g.Catalog, flags.service)
		}
		if err == nil {
			err = flags.print(cmd.OutOrStdout(), g, dirs, settings)
		}
		if err != nil {
			return err
		}
		return flags.conclude(cmd.ErrOrStderr(), g.Catalog, settings)
	}
	return cmd
}

func (flags checkFlags) load(cmd *cobra.Command, from *sources, dirs []string) (*pipeline.Result, config.Config, error) {
	if flags.against == "" {
		return from.load(cmd, dirs)
	}
	result, settings, err := from.loadAgainst(cmd, dirs, flags.against)
	if err == nil && result.Base == nil {
		printError(cmd.ErrOrStderr(), errors.New("the base could not be scanned, so every finding counts: "+result.Catalog.Unscannable))
	}
	return result, settings, err
}

func (flags checkFlags) print(w io.Writer, result *pipeline.Result, dirs []string, settings config.Config) error {
	if flags.comment != "" {
		var text bytes.Buffer
		_ = flags.writeComment(&text, result, dirs, settings) // a buffer takes it all
		if err := textfile.Replace(flags.comment, text.Bytes()); err != nil {
			return err
		}
	}
	switch *flags.format {
	case "markdown":
		return flags.writeComment(w, result, dirs, settings)
	case "json":
		return report.JSON(w, report.CheckResultOf(result.Catalog))
	case "text":
		return newTerminal(w).Check(result.Catalog, flags.verbose)
	}
	return writeForCI(w, *flags.format, result, dirs, settings)
}

func (flags checkFlags) writeComment(w io.Writer, result *pipeline.Result, dirs []string, settings config.Config) error {
	comment := report.Comment{
		Catalog: result.Catalog, Strict: flags.strict, Link: result.SourceLink, Locate: locatorOf(result, dirs, settings),
		Inconclusive: rules.Conclusive(result.Catalog, settings.Rules),
	}
	if result.Base != nil {
		comment.Changes = diff.Changes(result.Base.Catalog, result.Catalog)
	}
	return comment.Write(w)
}

func (flags checkFlags) conclude(log io.Writer, c *catalog.Catalog, settings config.Config) error {
	has := func(s catalog.Severity) bool {
		return slices.ContainsFunc(c.Findings, func(f catalog.Finding) bool { return f.Severity == s })
	}
	switch inconclusive := rules.Conclusive(c, settings.Rules); {
	case flags.failOnAlert && c.BrokerReadAt.IsZero():
		return errors.New("--fail-on-alert needs a live broker: pass --broker")
	case (has(catalog.Error) || flags.failOnAlert && len(c.Alerts) > 0) && flags.writeBaseline == "":
		return errFindings
	case inconclusive != nil:
		return inconclusive
	case flags.writeBaseline != "":
		b := baseline.Of(c)
		if err := b.Write(flags.writeBaseline); err != nil {
			return err
		}
		fmt.Fprintf(log, "Wrote %s: %s, %s\n",
			report.Printable(flags.writeBaseline), prose.Count(len(b.Findings), "finding"), prose.Count(len(b.Verified), "verified delivery"))
	case flags.strict && has(catalog.Warning):
		return errFindings
	}
	return nil
}
