# SPDX-License-Identifier: GPL-2.0
set terminal svg size 760,340 font "sans,12" background "white"
set title "Hit rate of all opens, in a cache of N files"
set xlabel "N"
set ylabel "%"
set yrange [0:100]
set style data linespoints
set border 3
set tics nomirror
set grid ytics
set key bottom right
plot "points" using 1:2 title "published" linecolor "#999999", \
	"" using 1:3 title "paper preset" linecolor "#e69f00", \
	"" using 1:4 title "default model" linecolor "#0072b2", \
	"" using 1:5 title "LRU" linecolor "#009e73"
