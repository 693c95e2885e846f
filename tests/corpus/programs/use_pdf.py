# SPDX-License-Identifier: GPL-2.0
import matplotlib.pyplot as plt
plt.imshow([[0, 1], [1, 0]])
plt.colorbar()
plt.savefig("/tmp/heat.pdf")
