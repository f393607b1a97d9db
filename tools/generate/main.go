// Generate writes a synthetic system: generate [FLAGS] EVENTS DIR.
package main

import (
	"flag"
	"log"
	"strconv"

	"github.com/evcatalog/evcatalog/test/synthetic"
)

func main() {
	var shape synthetic.Shape
	shape.AddFlags(flag.CommandLine)
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: generate [FLAGS] EVENTS DIR")
	}
	events, err := strconv.Atoi(flag.Arg(0))
	if err != nil || events < synthetic.Fewest {
		log.Fatalf("EVENTS is a number of at least %d", synthetic.Fewest)
	}
	if err := shape.Write(flag.Arg(1), events); err != nil {
		log.Fatal(err)
	}
}
