"""The engine that every door calls: a workspace for the project, and a curation for each session."""
