package inference

// WebHit is one result of a web search. Its text is untrusted.
type WebHit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
}

// WebSearch is a completed search.
type WebSearch struct {
	// Query is the query as it was sent. Masked counts the secrets that were masked in it.
	Query  string
	Masked int
	Hits   []WebHit
}

// WebPage is a document from the web.
type WebPage struct {
	// URL is where it was found, after redirects.
	URL string
	// Extension says what Body is: ".html", ".md", ".txt" or ".pdf". Text is in UTF-8.
	Extension string
	Body      []byte
}
