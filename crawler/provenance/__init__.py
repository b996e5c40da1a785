"""Whether a source is a primary document or commentary, and which sources cite which."""
