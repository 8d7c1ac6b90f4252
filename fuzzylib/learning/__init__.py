"""From `Transactions` to `Terms`."""
