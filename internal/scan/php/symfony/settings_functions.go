package symfony

import (
	"path/filepath"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/php"
)

// settingFunction models how code reads a setting without the container: getenv, and Laravel's env and config.
// It gives nil for any other call.
func (s *scanner) settingFunction(c *interpret.Call) interpret.Value {
	name := text(c.At(0))
	switch {
	case name == "" || c.Receiver != nil && (c.Class() != "Config" || c.Name != "get"):
	case c.Name == "getenv" || c.Name == "env":
		return s.OrDefault(s.expand(interpret.Literal("%env("+name+")%"), s.Here()), c.At(1))
	case c.Name == "config" || c.Name == "get":
		return s.configured(strings.Split(name, "."), c.At(1))
	}
	return nil
}

// configured reads "rabbitmq.queue" from the array that config/rabbitmq.php returns. It gives nil if there is no such file.
func (s *scanner) configured(path []string, fallback interpret.Value) (v interpret.Value) {
	file := filepath.Join(s.project.dir, "config", filepath.Base(path[0])+".php")
	if s.Loader.Peek(file) == "" {
		return nil
	}
	script := s.Loader.Lower(php.Language, file)
	s.Isolated(script.Module, func() { v = s.RunScript(script.Script, nil) })
	for _, key := range path[1:] {
		v = s.Index(v, interpret.Literal(key))
	}
	if interpret.Absent(v) {
		return fallback
	}
	return interpret.Unplaced(v)
}
