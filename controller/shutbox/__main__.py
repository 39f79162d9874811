"""The entry point of the `shutbox` command."""

import gc


def main() -> None:
    gc.disable()  # until the subcommand has been imported, which makes many objects and no garbage
    from shutbox import cli

    cli.main()


if __name__ == "__main__":
    main()
