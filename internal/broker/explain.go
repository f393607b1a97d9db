package broker

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// explain gives the cause of a failed request and its remedy. It quotes nothing
// from the reply, which could echo the credentials.
func (s *session) explain(err error, vhost string) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	request, failed := errors.AsType[*url.Error](err)
	elsewhere, wasRedirected := errors.AsType[redirected](err)
	status := s.transport.status
	var cause string
	switch {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case errors.Is(err, context.DeadlineExceeded):
		cause = fmt.Sprintf("no answer within %s. Check the address, or raise --broker-timeout", s.Timeout)
	case wasRedirected:
		cause = fmt.Sprintf("%v, which is not followed, so that the credentials stay with the host that you named. "+
			"If that is the broker, give its address", elsewhere)
	case errors.Is(err, errNullReply):
		cause = fmt.Sprintf("%v. Check the address, and any proxy in front of the broker", errNullReply)
	case errors.Is(err, errReplyTooLarge):
		cause = fmt.Sprintf("%v. Check the address, or export the definitions and pass them with --definitions", errReplyTooLarge)
	case failed && status > 0 && status < http.StatusMultipleChoices:
		cause = "the connection was lost in the middle of a reply. Try again"
	case untrusted:
		cause = fmt.Sprintf("%v. If a private CA signed it, pass that with --broker-ca", request.Err)
	case failed && status == 0 && strings.Contains(request.Err.Error(), "malformed HTTP"), errors.Is(err, io.EOF) && status == 0:
		cause = "it does not speak HTTP. Use the management port, usually 15672, and https:// if that has TLS"
	case failed && status == 0:
		cause = fmt.Sprintf("%v. Check the address, that the management plugin is enabled, and whether it wants a client certificate", request.Err)
	case (status == http.StatusUnauthorized || status == http.StatusNotFound) && vhost != "":
		cause = fmt.Sprintf("user %s may not see vhost %q, or there is none. Pass --vhost another, or %s", s.User, vhost, grant(vhost, s.User))
	case status == http.StatusUnauthorized && s.Token != "":
		cause = "it refused the token. Check EVCATALOG_BROKER_TOKEN, and that it grants the management tag"
	case status == http.StatusUnauthorized && s.User == "":
		cause = "it wants credentials. Put user:password@ in the URL, or set EVCATALOG_BROKER_USER and EVCATALOG_BROKER_PASSWORD"
	case status == http.StatusUnauthorized:
		cause = fmt.Sprintf("it refused user %s. Check the password, and that the user has the management tag", s.User)
	case status >= http.StatusInternalServerError:
		cause = fmt.Sprintf("it answered %d %s %d times. Try again when it has recovered", status, http.StatusText(status), maxAttempts)
	case status >= http.StatusMultipleChoices:
		cause = fmt.Sprintf("it answered %d %s. Give the address of the management UI, with its path prefix if it has one", status, http.StatusText(status))
	default:
		cause = "the reply is not the management API's JSON; it may be an HTML page from a proxy or a login. Give the address of the management UI"
	}
	return fmt.Errorf("cannot read the broker at %s: %s", s.endpoint, cause)
}
