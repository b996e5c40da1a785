"""A report written out in the formats that people hand on."""
