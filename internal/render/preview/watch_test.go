package preview

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWhatIsReadStartsABuild(t *testing.T) {
	dir := t.TempDir()
	w := Watched{Code: []string{dir}}
	for name, starts := range map[string]bool{
		"a/main.go": true, ".env": true, "config/packages/queues.yaml": true, "src/Bus.java": true,
		"a/Dockerfile.prod": true, "a/config.toml.example": true, "deploy/orders.env": true, "rabbitmq/definitions.json": true,
		"out.json.gz": false, "service.log": false, ".idea/a.go": false, "node_modules/a/readme.md": false,
	} {
		before, path := w.stamp(), filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, nil, 0o666) != nil {
			t.Fatal("cannot write", path)
		}
		if started := w.stamp() != before; started != starts {
			t.Errorf("%s starts a build: %v", name, started)
		}
	}
}
