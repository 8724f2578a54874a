"""`trend`: the forecast of a point that no loads predict, such as one in a pit."""
