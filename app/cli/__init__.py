"""The `mentat` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence

from app.cli import backup, doctor, exam, exporting, importing, models, remote, restore, serve
from app.core.errors import foreseen

COMMANDS = {
    "serve": serve,
    "models": models,
    "remote": remote,
    "exam": exam,
    "import": importing,
    "export": exporting,
    "backup": backup,
    "restore": restore,
    "doctor": doctor,
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="mentat",
        description="A local-first writing companion. With no command, it serves.",
        epilog="`mentat COMMAND --help` lists a command's options.",
    )
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.declare(command)
        command.set_defaults(run=module.run)
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    options = parser.parse_args(words)

    logging.basicConfig(format="%(message)s")
    logging.getLogger("app").setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may have only ASCII.
    try:
        options.run(options)
        print(end="", flush=True)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would flush once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except Exception as error:
        if not (known := foreseen(error)):
            raise
        print(f"mentat: {known}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
