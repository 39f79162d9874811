"""Defines the `shutbox allow-folders` command."""

import click

from shutbox.app import sandbox
from shutbox.cli import options
from shutbox.core.errors import UserError
from shutbox.core.files import write_text
from shutbox.hardware.discovery.bench import Bench
from shutbox.storage.folder import SERVICE_HOME


@click.command("allow-folders")
def command() -> None:
    """Let the service write in the folders that /etc/shutbox.toml names, and restart it."""
    folders = sandbox.folders_named(options.settings_in_the_file(None))
    text = sandbox.drop_in(folders)
    try:
        for folder in folders:
            sandbox.hand_over(folder, folders)
        sandbox.DROP_IN.parent.mkdir(exist_ok=True)
        write_text(sandbox.DROP_IN, text)
    except KeyError:
        raise UserError("The service is not installed. Run `sudo systemd/install.sh`.") from None
    except OSError as error:
        cure = "Run this with sudo, and check the folder's name."
        raise UserError(f"{error.filename} cannot be written ({error.strerror}). {cure}") from None
    Bench().run("systemctl", "daemon-reload")
    Bench().run("systemctl", "--no-block", "try-restart", "shutbox")
    click.echo(f"The service may write in {', '.join(map(str, [SERVICE_HOME, *folders]))}.")
