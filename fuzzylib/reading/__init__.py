"""From files and DataFrames to `Transactions`."""
