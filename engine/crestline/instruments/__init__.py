"""A specification for each kind of instrument. Models, checks and reports ask it how a point behaves."""
