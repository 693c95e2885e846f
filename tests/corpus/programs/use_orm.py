# SPDX-License-Identifier: GPL-2.0
import sqlalchemy as sa
from sqlalchemy import orm
Base = orm.declarative_base()
class Item(Base):
    __tablename__ = "item"
    id = sa.Column(sa.Integer, primary_key=True)
engine = sa.create_engine("sqlite://")
Base.metadata.create_all(engine)
print(orm.Session(engine).query(Item).count())
