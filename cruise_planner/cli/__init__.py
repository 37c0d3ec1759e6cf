"""The `cruise-planner` command."""

import atexit
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from cruise_planner.errors import InputError
from cruise_planner.logs import logged_to

_OBJECTS_PER_COLLECTION = 1_000_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0, or 2 for input that the user can mend, or 130 when interrupted."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    # The libraries and a town are many objects and little garbage: look for it seldom, and not on exit.
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    try:
        # Ctrl-C must be quiet while this loads too.
        from cruise_planner.cli.commands import build_parser

        options = build_parser().parse_args(arguments)
        with (
            logged_to(logging.StreamHandler(), "%(asctime)s %(message)s")
            if "verbose" in options
            else nullcontext()
        ):
            options.run(options)
    except InputError as error:
        print(f"cruise-planner: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        signal.signal(signal.SIGTERM, earlier)
        gc.set_threshold(*thresholds)
    return 0
