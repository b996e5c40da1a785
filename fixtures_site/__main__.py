"""Runs the policy web until interrupted, for a person to browse."""

import argparse
import time
from contextlib import ExitStack, suppress

from fixtures_site import Site


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fixtures_site", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="the port to listen on (default: a free one)")
    port = parser.parse_args().port
    site = Site(port)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            stack.enter_context(site)
        except (OSError, OverflowError) as error:
            parser.exit(1, f"Cannot listen on port {port}: {error}. Leave out --port to use a free one.\n")
        settings = "\n".join(f"  {name}={value}" for name, value in site.env().items())
        print(f"Open {site.search_url}/ in a browser. Ctrl+C stops the site.")
        print(f"To crawl it, set:\n{settings}", flush=True)
        while True:
            time.sleep(60)


if __name__ == "__main__":
    main()
