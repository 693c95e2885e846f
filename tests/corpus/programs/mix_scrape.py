# SPDX-License-Identifier: GPL-2.0
import requests
import bs4
import sqlalchemy as sa
link = bs4.BeautifulSoup('<a href="http://example.invalid">x</a>', "html.parser").a["href"]
with sa.create_engine("sqlite://").connect() as connection:
    print(connection.scalar(sa.select(sa.literal(requests.Request("GET", link).prepare().url))))
