# SPDX-License-Identifier: GPL-2.0
import sqlalchemy as sa
with sa.create_engine("sqlite://").connect() as connection:
    print(connection.execute(sa.text("select 1 + 1")).scalar())
