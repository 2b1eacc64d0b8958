"""Where `uac-git` and `python -m uac_git` start."""

import os
import sys
from contextlib import suppress

from uac_git import cli


def run() -> None:
    # Importing click would be half of the time that the help takes.
    if sys.argv[1:] in (["--help"], ["-h"]):
        from uac_git.cli.help import help_page

        # Unbuffered, so that a reader who has left causes no complaint at exit.
        with suppress(BrokenPipeError):
            os.write(1, help_page().encode())
    else:
        cli.main(prog_name="uac-git")


# A worker process imports this module too.
if __name__ == "__main__":
    run()
