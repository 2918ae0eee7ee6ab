"""Starting a project's queued jobs, and recording how they end."""
