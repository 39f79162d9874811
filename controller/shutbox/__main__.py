"""The entry point of the `shutbox` command."""

import gc
import sys


def main() -> None:
    gc.disable()  # until the subcommand has been imported, which makes many objects and no garbage
    if sys.argv[1:2] == ["run"]:
        from shutbox.hardware import splash

        splash.begin()
    from shutbox import cli

    cli.main()


if __name__ == "__main__":
    main()
