"""The structural model: its terms, its Kalman filter and its likelihood."""
