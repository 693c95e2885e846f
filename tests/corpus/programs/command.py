# SPDX-License-Identifier: GPL-2.0
import click
click.command()(lambda: click.echo(click.style("done", bold=True)))([])
