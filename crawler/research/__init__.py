"""What users ask for, put together from search, the crawl and the evidence."""
