"""From `Itemsets` to `Rules`."""
