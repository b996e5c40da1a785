"""`make demo`: the real command against the invented site, with a data folder that is thrown away."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from fixtures_site import DEMO_QUERY, Site

NOTICE = (
    "This is a demonstration. Its country, institutions, sources and figures are all invented, and are served "
    "from this machine. Nothing is fetched from the web, and nothing is kept in your store."
)


def main() -> int:
    with Site() as site, TemporaryDirectory(prefix="citecrawl-demo-") as home:
        env = {
            **os.environ,
            **site.env(),
            "CITECRAWL_HOME": home,
            "CITECRAWL_RENDER": "always",
            "CITECRAWL_MIN_INTERVAL_MS": "100",
        }
        print(f"> {NOTICE}\n", flush=True)
        command = [sys.executable, "-m", "crawler", "research", DEMO_QUERY, *sys.argv[1:]]
        code = subprocess.run(command, env=env, check=False).returncode
    print(NOTICE, file=sys.stderr)
    return code


if __name__ == "__main__":
    sys.exit(main())
