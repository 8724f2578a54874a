"""Tables to series: names, roles and units, and which entries are readings."""
