package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/asyncapi"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [DIR...]",
		Short: "Print the catalogue as JSON, a Graphviz graph or AsyncAPI, or save the topology",
		Long: `Print the catalogue. Findings do not fail it.
The definitions format saves the topology alone, with no users or secrets, for --definitions to
read. With a topology and no DIR, it leaves out what the code declares.`,
		Example: `  evcatalog export > catalog.json
  evcatalog export --format dot | dot -Tpdf -o system.pdf
  evcatalog export --format asyncapi --service shipping > asyncapi.json
  evcatalog export --broker https://rabbit.example.com --format definitions > topology.json`,
	}
	from, format := addSourcesWithContext(cmd), addFormat(cmd, "json", "dot", "asyncapi", "definitions")
	service := cmd.Flags().String("service", "", "with --format asyncapi, describe only the service with this `NAME`")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if given := cmd.Flags().Changed("service"); given && *service == "" {
			return errors.New("--service is empty: give it a value, or leave it out")
		} else if given && *format != "asyncapi" {
			return errors.New("--service works only with --format asyncapi")
		}
		from.withContext = *format == "json" || *format == "asyncapi"
		if *format == "definitions" {
			return exportDefinitions(cmd, from, dirs)
		}
		g, _, err := from.load(cmd, dirs)
		if err != nil {
			return err
		}
		if err := rules.NotEmpty(g.Catalog); err != nil {
			return err
		}
		if *service != "" {
			if err := rules.Focus(g.Catalog, *service); err != nil {
				return err
			}
		}
		switch *format {
		case "dot":
			_, err = io.WriteString(cmd.OutOrStdout(), diagram.System(catalog.NewIndex(g.Catalog)).DOT(nil))
			return err
		case "asyncapi":
			return report.JSON(cmd.OutOrStdout(), asyncapi.Of(g.Catalog))
		}
		return report.JSON(cmd.OutOrStdout(), g.Catalog)
	}
	return cmd
}

func exportDefinitions(cmd *cobra.Command, from *sources, dirs []string) error {
	in, done, err := from.prepare(cmd, dirs, topologyAlone)
	defer done()
	if err != nil {
		return err
	}
	t, err := pipeline.Definitions(cmd.Context(), in)
	if done(); err != nil {
		return err
	}
	for _, p := range t.Unseen { // the file has no place for them
		fmt.Fprintln(cmd.ErrOrStderr(), "evcatalog:", report.Printable(strings.TrimPrefix(p.At.String()+": "+p.Message, ": ")))
	}
	return report.JSON(cmd.OutOrStdout(), broker.Export(t))
}
