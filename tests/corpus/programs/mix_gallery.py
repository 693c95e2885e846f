# SPDX-License-Identifier: GPL-2.0
from PIL import Image
import flask
import numpy as np
Image.fromarray(np.zeros((8, 8), "uint8")).save("/tmp/gallery.png")
app = flask.Flask("gallery")
app.add_url_rule("/", "index", lambda: {"images": 1})
print(app.test_client().get("/").json)
