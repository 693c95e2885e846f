# SPDX-License-Identifier: GPL-2.0
from scipy.cluster import hierarchy
from scipy.spatial import distance
print(hierarchy.linkage(distance.pdist([[0, 0], [1, 1], [5, 5]])))
