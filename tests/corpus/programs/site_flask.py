# SPDX-License-Identifier: GPL-2.0
import flask
app = flask.Flask("site")
app.add_url_rule("/", "index", lambda: {"ok": True})
print(app.test_client().get("/").json)
