# SPDX-License-Identifier: GPL-2.0
import sqlalchemy as sa
import click
import pandas as pd
with sa.create_engine("sqlite://").connect() as connection:
    click.echo(pd.DataFrame(connection.execute(sa.text("select 1, 2")).fetchall()))
