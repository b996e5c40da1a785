"""A batch on Celery workers. Only this package needs the `cluster` extra."""
