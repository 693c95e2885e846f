# SPDX-License-Identifier: GPL-2.0
import matplotlib.pyplot as plt
plt.plot([1, 4, 9])
plt.savefig("/tmp/plot.png")
