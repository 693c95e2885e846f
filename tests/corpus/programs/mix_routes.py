# SPDX-License-Identifier: GPL-2.0
import requests
import networkx as nx
import rich.console
url = requests.Request("GET", "http://example.invalid/").prepare().url
rich.console.Console().print(url, nx.diameter(nx.cycle_graph(6)))
