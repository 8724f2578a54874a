"""One network for a whole site, with a read-out for each point."""
