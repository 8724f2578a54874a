"""Files to cells to tables to series, with every skipped cell accounted for."""
