"""One document model, its figures, and a writer per format."""
