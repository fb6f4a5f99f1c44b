"""Optional calls to a model, at an OpenAI-compatible endpoint that the user names."""
