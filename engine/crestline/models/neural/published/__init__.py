"""The networks as the two papers give them: a point at a time, from the nine factors or the last readings."""
