"""The command line behind `./run` and `manage.py`. Its help needs nothing installed."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from semfeed.local import StartupError, scratch, services
from semfeed.local.children import PYTHON
from semfeed.local.exits import plain_exits, stop_command, stop_site
from semfeed.local.home import CHECKOUT
from semfeed.local.supervisor import serve

PROGRAM = "./run" if CHECKOUT else "semfeed"
IN_PARALLEL = ("--numprocesses=3", "--dist=loadgroup")  # many tests mostly wait

COMMANDS = f"""\
commands, which work whether or not the site is up:
  import_items FILE    add or update items
  import_events FILE   load a log of who watched what
  export_items, export_events
                       write them out again, as CSV
  import_history FILE --user ID
                       load a Google Takeout watch history
  add_source ADDRESS   subscribe to a feed, or to all those of an OPML file
  reembed              embed everything again, after a change of SEMFEED_ENCODER
  api_key NAME         print a new server key
  order FILE           print a file's lines in max-separation order
  evaluate [DIR]       replay a log, and compare the strategies on it
  backup FILE          write all stored data to a file; `restore FILE` reads it back
  benchmark            measure speed beside the peers
  test [ARGS]          run the tests, apart from your site's data
  service NAME         run one process alone, on your own PostgreSQL and Redis
  help [COMMAND]       list every command, Django's included, or explain one

environment (docs/settings.md has the rest):
  SEMFEED_HOME         the folder for all of the site's state, its logs included
  SEMFEED_DEMO=0       start with an empty catalog
  SEMFEED_WEB_WORKERS  the number of web processes (default: 2)
  DATABASE_URL         use this PostgreSQL, with pgvector, in place of the private one
  REDIS_URL            use this Redis in place of the private one

example:
  {PROGRAM} import_items videos.csv
"""


def main() -> None:
    args = sys.argv[1:]
    if not args or args[0].startswith("-"):
        options = _parser().parse_args(args)
        with plain_exits(stop_site):
            serve(options.host, options.port)
    elif args[0] == "test":
        _test(args[1:])
    elif args[0] == "service":
        with plain_exits(stop_command):
            _service(args[1:])
    else:
        manage([PROGRAM, *args], migrate=True)


def manage(argv: list[str], *, migrate: bool = False) -> None:
    is_benchmark = argv[1:2] == ["benchmark"]
    with plain_exits(stop_command), _benchmark_site() if is_benchmark else nullcontext():
        from semfeed.local.commands import execute

        execute(argv, migrate=migrate or is_benchmark)


@contextmanager
def _benchmark_site() -> Iterator[None]:
    """Entered before Django reads its settings, which would already open the user's home."""
    if not CHECKOUT:
        sys.exit("The benchmarks are not installed. Run ./run benchmark in a clone of semfeed.")
    with tempfile.TemporaryDirectory(prefix="semfeed-benchmark-") as home:
        scratch.move_into(home)
        os.environ.update(DJANGO_SETTINGS_MODULE=scratch.BENCHMARK_SETTINGS)
        os.environ.update(OPENBLAS_NUM_THREADS="1")  # as in a site's own processes
        yield


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=PROGRAM,
        usage="%(prog)s [--port N] [--host ADDRESS]\n       %(prog)s COMMAND ...",
        description="With no command: set up what is missing and serve the site until Ctrl-C.",
        epilog=COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    return _with_address(parser)


def _with_address(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")
    parser.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1")
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)


def _service(args: list[str]) -> None:
    parser = _with_address(argparse.ArgumentParser(prog=f"{PROGRAM} service"))
    parser.add_argument("name", choices=["web", *services.WORKERS, "scheduler"])
    options = parser.parse_args(args)
    shared = ("DATABASE_URL", "REDIS_URL", "SEMFEED_SECRET_KEY")
    if missing := [name for name in shared if not os.environ.get(name)]:
        raise StartupError(f"Set {' and '.join(missing)}, the same for all of a site's services.")
    if options.name == "web":
        services.compile_kernels()
        services.become(services.web(options.host, options.port))
    elif options.name == "scheduler":
        services.become(services.scheduler())
    else:
        services.become(services.worker(options.name))


def _test(args: list[str]) -> None:
    if not CHECKOUT:
        sys.exit("The tests are not installed. Run ./run test in a clone of semfeed.")
    os.chdir(CHECKOUT)
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would spin beside the other tests
    os.execv(sys.executable, [*PYTHON, "-m", "pytest", *(args or IN_PARALLEL)])
