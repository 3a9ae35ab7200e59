"""What the child processes run."""

import os
import pkgutil
import time

import cli

KILLED = 137


def run(home, started=None, command=("run",)):
    import jobs.night  # noqa: F401  (so that the clock of a random kill starts at the work)

    if started:
        started.set()
    cli.main(["--home", str(home), *command])


def run_and_die_after(home, function, calls=1, command=("run",)):
    """Ends the process as a kill would, with no clean-up, when `module:name` has returned so many times."""
    module, _, name = function.rpartition(":")
    owner = pkgutil.resolve_name(module)
    original, returns = getattr(owner, name), []

    def dying(*arguments, **keywords):
        result = original(*arguments, **keywords)
        returns.append(result)
        if len(returns) == calls:
            os._exit(KILLED)
        return result

    setattr(owner, name, dying)
    run(home, command=command)


def run_and_wait(home, inside, release):
    import jobs.night

    original = jobs.night.update_mart

    def waiting(*arguments):
        inside.set()
        release.wait(60)
        original(*arguments)

    jobs.night.update_mart = waiting
    run(home)


def first_run_that_dies_while_reading(home):
    import etl.budget
    import etl.store.letters

    etl.store.letters.PART_LETTERS, etl.budget.MOST_CORES, etl.budget.MOST_PARTS_A_BATCH = 10, 1, 1
    run_and_die_after(home, "etl.store.readings.ReadingCaches:add", calls=2)


def seconds_to_finish(process, started):
    process.start()
    started.wait(60)
    began = time.monotonic()
    process.join()
    return time.monotonic() - began
