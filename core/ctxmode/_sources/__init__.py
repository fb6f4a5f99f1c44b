"""Where candidates come from: files, notes, diffs and turns."""
