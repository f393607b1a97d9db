package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/document"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
)

// sources holds the flags that say what a catalogue is made from.
type sources struct {
	flags      *pflag.FlagSet
	configPath string
	given      config.Config
	timeout    time.Duration
	// withoutBaseline is set while a new one is being written.
	withoutBaseline    bool
	withContext        bool
	confined, download bool
	// workingDir stands for the current folder while a copy of another revision is read.
	workingDir string
	// writes holds the files that the command is to write.
	writes []string
}

// addScanFlags adds those that change what a scan finds.
func addScanFlags(cmd *cobra.Command) *sources {
	s := &sources{flags: pflag.NewFlagSet("sources", pflag.ContinueOnError)}
	f := s.flags
	f.StringSliceVar(&s.given.Contracts, "contracts", nil, "take events from the packages that match `PATTERN` (default: those named contracts)")
	f.StringSliceVar(&s.given.Tags, "tags", nil, "Go build `TAGS`, separated by commas")
	f.StringVar(&s.given.Profile, "profile", "", "read the deployment files of the environment with this `NAME`, such as staging")
	f.StringArrayVar(&s.given.EnvFiles, "env-file", nil, "take settings from the NAME=value lines of this `FILE` (repeatable)")
	f.BoolVar(&s.given.NoDiscover, "no-discover", false, "read no deployment or definitions file that is not named")
	f.StringVar(&s.given.Repository, "repository", "", "the `NAME` that the scanned repository has among facts (default: from its remote)")
	f.BoolVar(&s.download, "download", false, "have the go command fetch the modules that wrap a RabbitMQ client or hold contracts")
	f.BoolVar(&s.confined, "confined", false, "do not follow go.mod, go.work or other manifests out of the scanned repositories")
	f.StringVar(&s.configPath, "config", "", "read the configuration from `FILE` (default: "+config.FileName+" in DIR, else here)")
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	return s
}

func (s *sources) addSourceURL() {
	s.flags.StringVar(&s.given.SourceURL, "source-url", "", "link to source by this `TEMPLATE`, with {repository}, {commit}, {path} and {line}")
}

func addSourcesToScan(cmd *cobra.Command) *sources {
	s := addScanFlags(cmd)
	s.addSourceURL()
	cmd.Flags().AddFlagSet(s.flags)
	return s
}

func addSources(cmd *cobra.Command) *sources {
	s := addScanFlags(cmd)
	f := s.flags
	f.StringArrayVar(&s.given.Facts, "facts", nil, "add other repositories' facts from `PATH`: a file that scan wrote, or a folder of them (repeatable)")
	f.StringSliceVar(&s.given.ExpectedServices, "expected-services", nil, "exit 2 unless there are services with these `NAMES`, separated by commas")
	f.StringVar(&s.given.Broker, "broker", "", "read the topology from the management API at `URL`")
	f.StringVar(&s.given.BrokerCA, "broker-ca", "", "trust the certificate authority in this PEM `FILE`")
	f.StringVar(&s.given.BrokerCert, "broker-cert", "", "present the client certificate in this PEM `FILE`")
	f.StringVar(&s.given.BrokerKey, "broker-key", "", "the client certificate's key, in this PEM `FILE`")
	f.DurationVar(&s.timeout, "broker-timeout", 30*time.Second, "give up on the broker after this long")
	f.StringArrayVar(&s.given.Definitions, "definitions", nil, "read a topology from `PATH`: a file, a folder or - (repeatable)")
	f.StringArrayVar(&s.given.Traffic, "traffic", nil, "add what traces or the tracing plugin recorded at `PATH`: a file, a folder or - (repeatable)")
	f.StringVar(&s.given.Vhost, "vhost", "", "read only the vhost with this `NAME`")
	f.StringVar(&s.given.Exchange, "exchange", "", "the exchange, by `NAME`, of events that nothing publishes or binds")
	f.StringArrayVar(&s.given.Docs, "docs", nil, "read Markdown from this `FOLDER` (repeatable; default: "+document.DefaultFolder+")")
	f.StringVar(&s.given.Baseline, "baseline", "", "let the findings in this `FILE` pass")
	cmd.Flags().AddFlagSet(f)
	cmd.Long += "\n\nDIR defaults to the current folder. A flag beats its EVCATALOG_* variable, such as\nEVCATALOG_BROKER, which beats " + config.FileName +
		". The broker's credentials come from\nuser:password@ in the URL, or EVCATALOG_BROKER_USER and EVCATALOG_BROKER_PASSWORD."
	return s
}

// addSourcesWithContext is addSources for a command whose result people read.
func addSourcesWithContext(cmd *cobra.Command) *sources {
	s := addSources(cmd)
	s.withContext = true
	f := s.flags
	f.StringVar(&s.given.Environment, "environment", "", "the `NAME` of the system that is read, such as production")
	s.addSourceURL()
	f.StringVar(&s.given.ManagementURL, "management-url", "", "link to the management UI at `URL` (default: that of --broker)")
	cmd.Flags().AddFlagSet(f)
	return s
}

// input settles each setting from the flags, the environment and the file.
func (s *sources) input(dirs []string) (pipeline.Input, error) {
	if err := s.readEnvironment(); err != nil {
		return pipeline.Input{}, err
	}
	if err := forge.CheckTemplate(s.given.SourceURL); err != nil {
		return pipeline.Input{}, fmt.Errorf("--source-url: %w", err)
	}
	if err := forge.CheckWebURL(s.given.ManagementURL); err != nil {
		return pipeline.Input{}, fmt.Errorf("--management-url: %w", err)
	}
	bounds := pipeline.Input{Dirs: dirs}.Bounds()
	c, err := s.readConfig(dirs, bounds)
	if err != nil {
		return pipeline.Input{}, err
	}
	found := c
	for name, apply := range map[string]func(){
		"broker": func() { c.Broker = s.given.Broker }, "broker-ca": func() { c.BrokerCA = s.given.BrokerCA },
		"broker-cert": func() { c.BrokerCert = s.given.BrokerCert }, "broker-key": func() { c.BrokerKey = s.given.BrokerKey },
		"definitions": func() { c.Definitions = s.given.Definitions }, "vhost": func() { c.Vhost = s.given.Vhost },
		"contracts": func() { c.Contracts = s.given.Contracts }, "exchange": func() { c.Exchange = s.given.Exchange },
		"environment": func() { c.Environment = s.given.Environment }, "docs": func() { c.Docs = s.given.Docs },
		"source-url": func() { c.SourceURL = s.given.SourceURL }, "management-url": func() { c.ManagementURL = s.given.ManagementURL },
		"baseline": func() { c.Baseline = s.given.Baseline }, "repository": func() { c.Repository = s.given.Repository },
		"facts":             func() { c.Facts = s.given.Facts },
		"traffic":           func() { c.Traffic = s.given.Traffic },
		"profile":           func() { c.Profile = s.given.Profile },
		"env-file":          func() { c.EnvFiles = s.given.EnvFiles },
		"no-discover":       func() { c.NoDiscover = s.given.NoDiscover },
		"expected-services": func() { c.ExpectedServices = strings.Fields(strings.Join(s.given.ExpectedServices, " ")) },
		"tags":              func() { c.Tags = strings.Fields(strings.Join(s.given.Tags, " ")) },
	} {
		if s.flags.Changed(name) {
			apply()
		}
	}
	if slices.Contains(c.Facts, "") { // as from a variable that is not set
		return pipeline.Input{}, errors.New("--facts is empty: give it a file or a folder, or leave it out")
	}
	if slices.Contains(c.Traffic, "") {
		return pipeline.Input{}, errors.New("--traffic is empty: give it a file, a folder or -, or leave it out")
	} else if slices.Contains(c.Traffic, "-") && slices.Contains(c.Definitions, "-") {
		return pipeline.Input{}, errors.New("--traffic and --definitions cannot both read standard input: give one of them a file")
	}
	if s.withoutBaseline {
		c.Baseline = ""
	}
	if err := cmp.Or(s.distrust(found, c, bounds), checkLinks(bounds, append(pathsIn(c), s.writes...)...)); err != nil {
		return pipeline.Input{}, err
	}
	now, err := clock()
	return pipeline.Input{Dirs: dirs, Config: c, Confined: s.confined, Download: s.download, WithContext: s.withContext, Broker: broker.Connection{
		URL: c.Broker, CAFile: c.BrokerCA, CertFile: c.BrokerCert, KeyFile: c.BrokerKey, Vhost: c.Vhost, Timeout: s.timeout, Now: now,
		User: os.Getenv("EVCATALOG_BROKER_USER"), Password: os.Getenv("EVCATALOG_BROKER_PASSWORD"),
		Token: strings.TrimSpace(os.Getenv("EVCATALOG_BROKER_TOKEN")),
	}}, err
}

func (s *sources) readEnvironment() (err error) {
	s.flags.VisitAll(func(f *pflag.Flag) {
		variable := "EVCATALOG_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		values := []string{os.Getenv(variable)}
		if f.Changed || values[0] == "" {
			return
		}
		if f.Value.Type() == "stringArray" {
			values = filepath.SplitList(values[0])
		}
		for _, v := range values {
			if setErr := s.flags.Set(f.Name, v); setErr != nil {
				err = fmt.Errorf("%s: %w", variable, setErr)
			}
		}
	})
	return err
}

func (s *sources) readConfig(dirs []string, bounds confine.Bounds) (config.Config, error) {
	path := cmp.Or(s.configPath, config.Find(append(slices.Clone(dirs), cmp.Or(s.workingDir, "."))))
	if path == "" {
		return config.Config{}, nil
	}
	if err := checkLinks(slices.Concat(bounds, confine.Around(filepath.Dir(path))), path); err != nil && (s.configPath == "" || bounds.Escapes(path)) {
		return config.Config{}, err
	}
	return pipeline.ReadConfig(path)
}

func clock() (time.Time, error) {
	epoch := cmp.Or(os.Getenv("SOURCE_DATE_EPOCH"), strconv.FormatInt(time.Now().Unix(), 10))
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q: set it to a number of seconds, or unset it", epoch)
	}
	return time.Unix(seconds, 0), nil
}

// withoutDirs says what a command scans when it is given a topology but no folder.
type withoutDirs bool

const (
	currentFolder withoutDirs = false
	topologyAlone withoutDirs = true
)

// prepare gives the input for a run, and a function that clears its progress line.
func (s *sources) prepare(cmd *cobra.Command, dirs []string, scans withoutDirs) (pipeline.Input, func(), error) {
	in, err := s.input(dirs)
	if hasTopology := in.Config.Broker != "" || len(in.Config.Definitions) > 0; len(dirs) == 0 && (scans == currentFolder || !hasTopology) {
		in.Dirs = []string{"."}
	}
	progress := newProgress(cmd.ErrOrStderr())
	in.Progress, in.Stdin = progress.show, cmd.InOrStdin()
	return in, sync.OnceFunc(progress.clear), err
}

// load makes the catalogue, showing progress meanwhile.
func (s *sources) load(cmd *cobra.Command, dirs []string) (*pipeline.Result, config.Config, error) {
	in, done, err := s.prepare(cmd, dirs, currentFolder)
	defer done()
	if err != nil {
		return nil, in.Config, err
	}
	g, err := pipeline.Run(cmd.Context(), in)
	return g, in.Config, err
}

// addFormat adds --format, whose first choice is the default.
func addFormat(cmd *cobra.Command, choices ...string) *string {
	format := cmd.Flags().String("format", choices[0], "print in this `FORMAT`: "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *format = strings.ToLower(*format); !slices.Contains(choices, *format) {
			return fmt.Errorf("%s has no format %q: use one of %s", cmd.Name(), *format, strings.Join(choices, ", "))
		}
		return nil
	}
	return format
}
