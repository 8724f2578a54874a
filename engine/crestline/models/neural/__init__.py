"""The LSTM and BP networks, and the searches that tune them."""
