package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
)

type checkFlags struct {
	format                 *string
	strict, verbose        bool
	service, writeBaseline string
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR...]",
		Short: "Fail on an event that is bound but not handled, and warn of other losses",
		Long:  "Print the findings and how much was verified. Exit 1 on an error, and 2 if nothing could be checked.",
		Example: `  evcatalog check
  evcatalog check services contracts --definitions rabbitmq/definitions.json
  evcatalog check --write-baseline baseline.json    accept today's findings
  evcatalog check --baseline baseline.json          fail only on new ones
  evcatalog check --service shipping --format github`,
	}
	from, flags := addSources(cmd), checkFlags{format: addFormat(cmd, "text", "json", "sarif", "github", "gitlab")}
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "fail on warnings too")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "list every finding, and show how each name and each verdict was reached")
	cmd.Flags().StringVar(&flags.service, "service", "", "report only on the service with this `NAME`, and on the gaps that its events cause")
	cmd.Flags().StringVar(&flags.writeBaseline, "write-baseline", "", "record the findings in `FILE`, and pass")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		for _, name := range []string{"service", "write-baseline"} { // as from a variable that is not set
			if f := cmd.Flags().Lookup(name); f.Changed && f.Value.String() == "" {
				return errors.New("--" + name + " is empty: give it a value, or leave it out")
			}
		}
		if from.withoutBaseline = flags.writeBaseline != ""; from.withoutBaseline {
			from.writes = []string{flags.writeBaseline}
		}
		g, settings, err := from.load(cmd, dirs)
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

func (flags checkFlags) print(w io.Writer, result *pipeline.Result, dirs []string, settings config.Config) error {
	switch *flags.format {
	case "json":
		return report.JSON(w, report.CheckResultOf(result.Catalog))
	case "text":
		return newTerminal(w).Check(result.Catalog, flags.verbose)
	}
	return writeForCI(w, *flags.format, result, dirs, settings)
}

func (flags checkFlags) conclude(log io.Writer, c *catalog.Catalog, settings config.Config) error {
	has := func(s catalog.Severity) bool {
		return slices.ContainsFunc(c.Findings, func(f catalog.Finding) bool { return f.Severity == s })
	}
	switch inconclusive := rules.Conclusive(c, settings.Rules); {
	case has(catalog.Error) && flags.writeBaseline == "":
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
