# SPDX-License-Identifier: GPL-2.0
from lxml import etree
from scipy import optimize
import matplotlib.pyplot as plt
target = float(etree.fromstring("<t>3</t>").text)
plt.plot(optimize.minimize(lambda x: (x[0] - target) ** 2, [0]).x)
plt.savefig("/tmp/fit.png")
