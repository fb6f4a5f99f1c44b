"""The Review screen: the weekly queue, and the map of the project."""
