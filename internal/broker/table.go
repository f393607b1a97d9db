package broker

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// table reads what rabbitmqctl list_bindings, list_exchanges and list_queues
// print, as text or CSV. Several listings may follow each other.
type table struct {
	*builder
	columns   []string
	separator rune
	// quoted is set where a spreadsheet has saved the listing. rabbitmqctl quotes no cell between tabs.
	quoted bool
	// list is what a banner or a header says is listed, or "" before one has.
	list, vhost string
}

var (
	banner      = regexp.MustCompile(`^\W*Listing (\w+)(?: for vhost (.*?) ?\.\.\.)?`)
	allColumns  = []string{"source_name", "source_kind", "destination_name", "destination_kind", "routing_key", "arguments"}
	fewColumns  = []string{"source_name", "destination_name", "routing_key"}
	spacedTitle = regexp.MustCompile(`(?i)^\W*source_name[ |│]+(source_kind|destination_name)`)
)

func (b *builder) readTable(path string, text []byte) error {
	t := &table{builder: b}
	at, found := facts.Position{File: path}, false
	for line := range strings.Lines(string(text)) {
		at.Line++
		if err := t.readLine(strings.TrimRight(line, "\r\n"), at); err != nil {
			return fmt.Errorf("%s: %w", at, err)
		}
		found = found || t.list != ""
	}
	if !found {
		return errNoTopology
	}
	return nil
}

func (t *table) readLine(line string, at facts.Position) error {
	if strings.Trim(line, " \t,;-=\"") == "" || line == "...done." || strings.HasPrefix(line, "Timeout: ") {
		return nil
	}
	if parts := banner.FindStringSubmatch(line); parts != nil {
		if t.list, t.vhost, t.columns = parts[1], parts[2], nil; !slices.Contains([]string{"bindings", "exchanges", "queues"}, t.list) {
			t.list = ""
		}
		return nil
	}
	if isHeader, err := t.readHeader(line); isHeader || err != nil {
		return err
	}
	if t.columns == nil {
		// With --no-table-headers or --silent, only the shape of a row tells.
		switch cells := strings.Split(line, "\t"); {
		case len(cells) == len(allColumns) && cells[1] == "exchange":
			t.columns = allColumns
		case len(cells) == len(fewColumns) && (t.list == "bindings" || cells[0] == "" && cells[1] == cells[2]):
			t.columns = fewColumns
		case t.list != "":
			return errors.New("the columns are not known: keep the header row, and list exchanges and queues with the columns name type arguments")
		default:
			return nil // a prompt or a title above the listing
		}
		t.list, t.separator, t.quoted = "bindings", '\t', false
	}
	return t.readRow(line, at)
}

func (t *table) readHeader(line string) (bool, error) {
	lower := strings.ToLower(line)
	if !strings.Contains(lower, "name") {
		return false, nil
	}
	for _, separator := range "\t,;" {
		columns, _ := split(lower, separator, false)
		for i, name := range columns {
			columns[i] = strings.ReplaceAll(strings.Trim(name, ` "`), " ", "_")
		}
		has := func(name string) bool { return slices.Contains(columns, name) }
		switch {
		case has("source_name") && has("destination_name") && has("routing_key"):
			t.list = "bindings"
		case has("source_name") || has("destination_name"):
			return false, errors.New("a column is missing: run rabbitmqctl list_bindings source_name destination_name routing_key, or with no columns named")
		case has("name") && has("type"):
			t.list = "exchanges or queues" // each row's type tells
		default:
			continue
		}
		t.columns, t.separator, t.quoted = columns, separator, strings.HasPrefix(line, `"`)
		return true, nil
	}
	if spacedTitle.MatchString(line) {
		return false, errors.New("the columns are not separated by tabs or commas, " +
			"so empty ones are lost: redirect rabbitmqctl's output to a file instead of copying it")
	}
	return false, nil
}

func split(line string, separator rune, quoted bool) ([]string, error) {
	if separator == '\t' && !quoted {
		return strings.Split(line, "\t"), nil
	}
	reader := csv.NewReader(strings.NewReader(line))
	reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
	cells, err := reader.Read()
	if failure, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf("not valid CSV: %w", failure.Err)
	}
	return cells, err
}

func (t *table) readRow(line string, at facts.Position) error {
	cells, err := split(line, t.separator, t.quoted)
	if err != nil {
		return err
	}
	// Editors drop a trailing tab, and spreadsheets add empty cells.
	if len(cells) == len(t.columns)-1 && slices.Contains([]string{"routing_key", "policy", ""}, t.columns[len(cells)]) {
		cells = append(cells, "")
	}
	if len(cells) < len(t.columns) || strings.TrimSpace(strings.Join(cells[len(t.columns):], "")) != "" {
		return fmt.Errorf("this row has %d columns, but the listing has %d: remove it, or list them again", len(cells), len(t.columns))
	}
	cell := func(name string) string {
		if i := slices.Index(t.columns, name); i >= 0 {
			return strings.TrimSpace(cells[i])
		}
		return ""
	}
	it := item{
		Vhost: cmp.Or(cell("vhost"), t.vhost), Name: new(cell("name")), Type: cell("type"), Internal: flag(strings.EqualFold(cell("internal"), "true")),
		Source: new(cell("source_name")), Destination: new(cell("destination_name")),
		DestinationType: cell("destination_kind"), RoutingKey: cell("routing_key"),
	}
	if terms := cell("arguments"); terms != "" && json.Unmarshal(erlangToJSON(terms), &it.Arguments) != nil {
		return errors.New("the arguments cannot be read: list them with --formatter json")
	}
	if t.list != "bindings" {
		it.Source, it.Destination = nil, nil
	}
	if it.kind() == "" {
		return fmt.Errorf("%q is not a type of exchange or queue: check that this is rabbitmqctl's output", it.Type)
	}
	return t.add(it.kind(), it, fileOrigin(at))
}

var erlangToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|<<>>|<<|(?:/utf8)?>>|[{}]|-?\d[\d.e+-]*|[a-z]\w*`)

var jsonTokens = map[string]string{"{": "[", "}": "]", "<<>>": `""`, "<<": "", ">>": "", "/utf8>>": "", "undefined": "null", "true": "true", "false": "false"}

// erlangToJSON rewrites [{"x-match","any"}] and [{<<"n">>,long,1}] as lists of lists.
func erlangToJSON(terms string) []byte {
	return []byte(erlangToken.ReplaceAllStringFunc(terms, func(token string) string {
		if replacement, ok := jsonTokens[token]; ok {
			return replacement
		} else if token[0] >= 'a' {
			return strconv.Quote(token)
		}
		return token
	}))
}
