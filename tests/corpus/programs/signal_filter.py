# SPDX-License-Identifier: GPL-2.0
from scipy import signal
print(signal.lfilter(*signal.butter(2, 0.3), [1, 0, 0, 0]))
