package broker

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
)

// transport gives rabbit-hole what it lacks: a context, a bearer token, retries,
// and the status of the last reply, which its errors do not always carry.
type transport struct {
	ctx    context.Context //nolint:containedctx // rabbit-hole has no other way in
	next   http.RoundTripper
	token  string
	status int
	// backoff is the wait before the first retry; it doubles.
	backoff time.Duration
}

const maxAttempts = 3

func newTransport(ctx context.Context, conn Connection) (*transport, error) {
	next := http.DefaultTransport.(*http.Transport).Clone()
	next.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	if conn.CAFile != "" {
		pem, err := textfile.Read(conn.CAFile)
		if err != nil {
			return nil, err
		}
		next.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !next.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate: --broker-ca takes a PEM file", conn.CAFile)
		}
	}
	if conn.CertFile != "" || conn.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(conn.CertFile, conn.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("reading the client certificate: %w. Give both --broker-cert and --broker-key, as PEM files", err)
		}
		next.TLSClientConfig.Certificates = []tls.Certificate{certificate}
	}
	return &transport{ctx: ctx, next: next, token: conn.Token, backoff: 250 * time.Millisecond}, nil
}

// redirected is a redirect that was not followed.
type redirected struct{ to string }

func (r redirected) Error() string { return "it redirects to " + r.to }

// staysWith reports whether a URL is the same server, or the same host over TLS.
// The standard client would send the password to any port and any subdomain.
func staysWith(from, to *url.URL) bool {
	isUpgrade := from.Scheme == "http" && to.Scheme == "https" && strings.EqualFold(from.Hostname(), to.Hostname())
	return isUpgrade || from.Scheme == to.Scheme && strings.EqualFold(from.Host, to.Host)
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if before := request.Response; before != nil && !staysWith(before.Request.URL, request.URL) {
		return nil, redirected{request.URL.Scheme + "://" + request.URL.Host}
	}
	request = request.Clone(t.ctx)
	if request.Close = false; t.token != "" {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	for attempt := 1; ; attempt++ {
		t.status = 0
		response, err := t.next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		if t.status = response.StatusCode; t.status < http.StatusInternalServerError || attempt == maxAttempts {
			return buffered(response)
		}
		_ = response.Body.Close()
		select {
		case <-t.ctx.Done():
			return nil, t.ctx.Err()
		case <-time.After(t.backoff << (attempt - 1)):
		}
	}
}
