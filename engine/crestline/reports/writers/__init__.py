"""A thin writer per format. Each has `write(document, images, path)` and loads its own library."""
