# SPDX-License-Identifier: GPL-2.0
from cryptography.fernet import Fernet
from dateutil import parser
import flask
app = flask.Flask("token")
app.add_url_rule("/", "index", lambda: Fernet.generate_key())
print(parser.parse("2020-01-02"), app.test_client().get("/").status_code)
