// Package comment keeps one comment up to date on a GitHub pull request or a GitLab merge request.
package comment

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Thread is the comments of one pull request.
type Thread struct {
	api, token string
	// list gives the comments and takes a new one, and one is followed by a comment's ID.
	list, one string
	// edit is the method that changes a comment.
	edit string
}

// ErrNotAllowed is what a fork's pull request meets: its token only reads.
var ErrNotAllowed = errors.New("the token may not write comments here")

type author struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

type posted struct {
	ID   int64  `json:"id"`
	Body string `json:"body"`
	// GitHub has the first, and GitLab the second.
	User   author `json:"user"`
	Author author `json:"author"`
}

const (
	pageSize = 100
	maxPages = 50
	maxReply = 32 << 20
	timeout  = 30 * time.Second
)

// Keep writes text in the place of the comment with that name. If there is none, it adds one unless quiet is set.
// It reports whether the thread now has the text.
func (t Thread) Keep(ctx context.Context, name, text string, quiet bool) (bool, error) {
	marker := "<!-- evcatalog " + strings.ReplaceAll(url.QueryEscape(name), "-", "%2D") + " -->\n"
	own, err := t.find(ctx, marker)
	switch body := map[string]string{"body": marker + text}; {
	case err != nil || own == nil && quiet:
		return false, err
	case own == nil:
		return true, t.call(ctx, http.MethodPost, t.list, body, nil)
	case strings.TrimSpace(own.Body) != strings.TrimSpace(body["body"]):
		return true, t.call(ctx, t.edit, fmt.Sprint(t.one, own.ID), body, nil)
	}
	return true, nil
}

// find passes over a person's comment that merely starts with the marker.
func (t Thread) find(ctx context.Context, marker string) (*posted, error) {
	var me author
	_ = t.call(ctx, http.MethodGet, "/user", nil, &me) // a workflow's own token is no user's, and writes as a bot
	for page := 1; page <= maxPages; page++ {
		var comments []posted
		if err := t.call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", t.list, pageSize, page), nil, &comments); err != nil {
			return nil, err
		}
		for _, c := range comments {
			mine := me.ID != 0 && (c.User.ID == me.ID || c.Author.ID == me.ID) || me.ID == 0 && c.User.Type == "Bot"
			if mine && strings.HasPrefix(c.Body, marker) {
				return &c, nil
			}
		}
		if len(comments) < pageSize {
			break
		}
	}
	return nil, nil //nolint:nilnil // there is none
}

// call quotes nothing of a reply, which could echo the token.
func (t Thread) call(ctx context.Context, method, path string, body map[string]string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // it is plain text
	}
	request, err := http.NewRequestWithContext(ctx, method, t.api+path, bytes.NewReader(content))
	if err != nil {
		return errors.New("the address of the API in the environment is no URL")
	}
	request.Header.Set("Authorization", "Bearer "+t.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return ErrNotAllowed
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("the API answers %s with the status %d", method, status)
	case into != nil:
		return json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(into)
	}
	return nil
}
