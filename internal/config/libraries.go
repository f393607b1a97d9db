package config

import "go.yaml.in/yaml/v4"

// Library describes one call of a client library that is not built in.
type Library struct {
	// Call is "import/path.Func" or "import/path.Type.Method", and Does is an action such as "publish".
	Call, Does string
	// Each of the rest is an argument, such as "$2" or "$1.Queue.Name", or fixed text.
	Exchange, Key, Queue, Handler  string
	Type, Body, Headers, Arguments string
}

func (r *reader) library(n *yaml.Node) (l Library) {
	before := len(r.errs)
	r.fields(n, fields{
		"call": r.into(&l.Call), "does": r.into(&l.Does),
		"exchange": r.into(&l.Exchange), "key": r.into(&l.Key), "queue": r.into(&l.Queue), "handler": r.into(&l.Handler),
		"type": r.into(&l.Type), "body": r.into(&l.Body), "headers": r.into(&l.Headers), "arguments": r.into(&l.Arguments),
	})
	if len(r.errs) == before {
		r.check(n, r.known.CheckLibrary(l))
	}
	return l
}
