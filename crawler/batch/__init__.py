"""Many questions from one file, researched here or on workers."""
