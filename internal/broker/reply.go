package broker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
)

// The most that one reply may hold. A list takes far more memory than its text, so its items are counted too.
const (
	maxReply      = 256 << 20
	maxReplyItems = 1_000_000
)

var errReplyTooLarge = fmt.Errorf("a reply is larger than %d MiB or %d items, the most that is read", maxReply>>20, maxReplyItems)

var errNullReply = errors.New("the reply is null where a list is due, so this is not RabbitMQ's management API")

var errNoList = errors.New("the reply is no list")

// buffered reads a reply whole, so that it can be measured before it is decoded.
func buffered(response *http.Response) (*http.Response, error) {
	defer response.Body.Close()
	var body bytes.Buffer
	chunks, size := net.Buffers{}, 0 // one buffer that doubles would take twice the limit
	for size <= maxReply {
		n, err := io.CopyN(&body, response.Body, 1<<20)
		chunks, size = append(chunks, bytes.Clone(body.Bytes())), size+int(n)
		if body.Reset(); err == io.EOF { //nolint:errorlint // a wrapped one is a dropped connection
			break
		} else if err != nil {
			return nil, err
		}
	}
	if size > maxReply {
		return nil, errReplyTooLarge
	}
	text := bytes.Join(chunks, nil)
	// The broker never sends this. A proxy in its place may, and it would decode as a broker that has nothing.
	if response.StatusCode == http.StatusOK && string(bytes.TrimSpace(text)) == "null" {
		return nil, errNullReply
	}
	var items []struct{}
	if size > maxReplyItems {
		_ = json.Unmarshal(text, &items) // anything but a list has none
	}
	if len(items) > maxReplyItems {
		return nil, errReplyTooLarge
	}
	response.Body = io.NopCloser(bytes.NewReader(text))
	return response, nil
}
