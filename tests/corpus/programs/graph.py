# SPDX-License-Identifier: GPL-2.0
import networkx as nx
print(nx.shortest_path(nx.petersen_graph(), 0, 7))
