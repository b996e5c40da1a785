"""An invented policy web on loopback, and the server under it."""
