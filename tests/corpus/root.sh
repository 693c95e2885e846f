#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Put the root that workloads run in into the cache, print its folder.
#
# The folder holds the tree as "root": the work root without what no workload
# reads, and with /src and /workloads.  Its files are hard links into other
# caches, so never write to it; sandbox.sh gives a view that can be written.
# shellcheck source=tests/vm/lib.sh
. "$(dirname "$0")/../vm/lib.sh"

HERE=$TOP/tests/corpus

# Every benchmark guest copies the image, so its size counts.
trim() {
	local gcc=(usr/lib/gcc/*/*) python=usr/lib/python3/dist-packages
	as_root rm -rf usr/share/{man,info,unicode,javascript,tcltk} var/{cache,lib,log}/* \
		usr/bin/*lto-dump* "${gcc[0]}"/{lto1,lib?san.*,libubsan.*,libstdc++.a} \
		usr/lib/*/lib{a,l,t,ub}san.so* usr/lib/*/{libcrypto.a,libssl.a,lapack,blas} \
		usr/lib/*/openblas-pthread/*.a usr/lib/*/perl/*/CORE \
		usr/lib/python3.*/config-*/*.a $python/{pythran,sympy/integrals/rubi}
	as_root find $python -type d -name tests -prune -exec rm -r {} +
	as_root find $python/django -name '*.po' -delete
}

assemble() {
	as_root cp -al "$work/root" "$1/root"
	cd "$1/root"
	trim
	as_root cp -al "$projects/src" src
	as_root install -Dm 644 -t workloads/programs "$HERE"/programs/*.*
}

work=$("$TOP/tests/vm/root.sh" work)
projects=$("$HERE/projects.sh")
recipe=$(stat -c %y "$projects.stamp"; declare -f trim assemble; cd "$HERE"; cksum programs/*.*)
cached corpus-root "$recipe" assemble
