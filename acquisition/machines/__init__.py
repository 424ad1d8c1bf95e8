"""Systems to compare people with: uploaded candidates, and writers behind a chat-completions endpoint."""
