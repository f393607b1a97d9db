package catalog

// Context is what people need around the facts: where they come from, and what has been written about them.
type Context struct {
	// Environment names the system that was read, such as production.
	Environment  string       `json:"environment,omitempty"`
	Repositories []Repository `json:"repositories,omitempty"`
	// ManagementURL is the broker's management UI. It holds no credentials.
	ManagementURL string     `json:"managementUrl,omitempty"`
	Documents     []Document `json:"documents,omitempty"`
}

// Repository is a git work tree that was scanned.
type Repository struct {
	Name   string `json:"name"`
	Commit string `json:"commit,omitempty"`
	// URL is the commit's page, where the host is known. It holds no credentials.
	URL string `json:"url,omitempty"`
}
