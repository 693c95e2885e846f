# SPDX-License-Identifier: GPL-2.0
import click
import networkx as nx
import numpy as np
click.echo(np.mean([degree for _, degree in nx.path_graph(5).degree]))
