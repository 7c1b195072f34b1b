"""`jmars lrr`: the work of Wang's LARA package, on its own files. No store is involved."""

import typer

from app.cli.lrr.fit import fit
from app.cli.lrr.predict import predict
from app.cli.lrr.segment import segment

lrr = typer.Typer(no_args_is_help=True, help="Latent rating regression on the LARA file formats.")
lrr.command()(segment)
lrr.command()(fit)
lrr.command()(predict)
