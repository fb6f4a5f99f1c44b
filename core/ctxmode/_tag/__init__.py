"""Tags: inferred from each file, then set by the manifest and by decisions."""
