package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

func routeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "route KEY [DIR...] --exchange NAME",
		Short: "Show where one message goes, and why",
		Long: `Print each queue that a message reaches, the bindings that take it there, what its consumers
do with it and where it goes if they reject it. If no binding matches, print the nearest.
With a topology and no DIR, no code is scanned.`,
		Example: `  evcatalog route order.paid --exchange events
  evcatalog route order.paid --exchange events --definitions definitions.json --format json
  evcatalog route "" --exchange reports --header format=pdf --header version=2`,
	}
	from, format := addSources(cmd), addFormat(cmd, "text", "json")
	cmd.Flags().Lookup("exchange").Usage = "publish to the exchange with this `NAME`; \"\" is the default exchange"
	pairs := cmd.Flags().StringArray("header", nil, "send the header `NAME=VALUE`; 2 is a number and '\"2\"' is text (repeatable)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("route needs a routing key, as in: evcatalog route order.paid --exchange events")
		} else if len(args[0]) > facts.MaxKeyLength {
			return fmt.Errorf("the key has %d bytes, and AMQP allows %d", len(args[0]), facts.MaxKeyLength)
		}
		headers, err := parseHeaders(*pairs)
		if err != nil {
			return err
		}
		in, done, err := from.prepare(cmd, args[1:], topologyAlone)
		defer done()
		if err != nil {
			return err
		}
		exchange := in.Config.Exchange
		if exchange == "" && !cmd.Flags().Changed("exchange") {
			return errors.New(`route needs the exchange: pass --exchange NAME, or --exchange "" for the default exchange`)
		} else if exchange == "amq.default" { // as the management UI calls it
			exchange = ""
		}
		in.Config.Exchange = "" // or placing the contracts there would make a mistyped exchange exist
		g, err := pipeline.Run(cmd.Context(), in)
		if done(); err != nil {
			return err
		}
		if err := rules.NotEmpty(g.Catalog); err != nil && in.ReadsCode() {
			return err
		}
		route, err := g.Explain(exchange, args[0], headers)
		if err != nil {
			return err
		} else if *format == "json" {
			return report.JSON(cmd.OutOrStdout(), route)
		}
		return newTerminal(cmd.OutOrStdout()).Route(route)
	}
	return cmd
}

// parseHeaders reads a value as JSON if it is that, because the broker compares types too.
func parseHeaders(pairs []string) (map[string]any, error) {
	headers := map[string]any{}
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--header takes NAME=VALUE, not %q", pair)
		}
		var value any
		if json.Unmarshal([]byte(text), &value) != nil {
			value = text
		}
		if _, isList := value.([]any); !isList && (name == "CC" || name == "BCC") {
			keys, _ := headers[name].([]any)
			value = slices.Concat(keys, []any{text})
		}
		headers[name] = value
	}
	return headers, nil
}
