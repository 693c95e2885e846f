# SPDX-License-Identifier: GPL-2.0
set terminal svg size 760,340 font "sans,12" background "white"
set title "Stall on runs that were never recorded (lower is better)"
set ylabel "% of a cold run's stall"
set yrange [0:*]
set style data histogram
set style fill solid noborder
set border 3
set tics nomirror
set grid ytics
set key outside bottom horizontal
plot "points" using 2:xtic(1) title "list replay" linecolor "#999999", \
	"" using 3 title "foreread" linecolor "#0072b2", \
	"" using 4 title "oracle" linecolor "#e69f00"
