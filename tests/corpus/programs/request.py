# SPDX-License-Identifier: GPL-2.0
import requests
print(requests.Request("GET", "http://example.invalid/", params={"q": 1}).prepare().url)
