"""`jmars serve`."""

from typing import Annotated

import typer

from app.cli.store import configured_database

WORKER_DELAY_SECONDS = 1  # so that the server has the cores to itself while it starts

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Port = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes that answer requests.")] = 1,
) -> None:
    """Serve the API and the console. Unless Redis is set, also run the jobs."""
    from app.admin_key import admin_key
    from app.api.server import address, listening, run_server
    from app.logs import configure_logging
    from app.runner import embedded_runner

    with configured_database() as database:
        settings, key = database.settings, admin_key(database)
    configure_logging(settings)
    with listening(host, port) as listener, embedded_runner(settings, delay=WORKER_DELAY_SECONDS):
        if key and key.file:
            typer.echo(f"The admin key is in {key.file}")
        typer.echo(f"Serving at {address(listener)}")
        run_server(settings, listener, workers)
