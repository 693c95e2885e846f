# SPDX-License-Identifier: GPL-2.0
from matplotlib.figure import Figure
figure = Figure()
figure.subplots().hist([1, 2, 2, 3])
figure.savefig("/tmp/histogram.svg")
