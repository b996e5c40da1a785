"""Web search: one file per provider, behind `provider.Provider`."""
