"""The network below the browser: which addresses may be dialled, and how politely."""
