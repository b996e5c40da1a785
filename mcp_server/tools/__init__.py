"""The tools, one module per group. Each validates, makes one call and formats the answer."""
