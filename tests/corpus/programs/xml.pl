# SPDX-License-Identifier: GPL-2.0
use XML::Simple;
print XMLin('<a><b>1</b></a>')->{b}, "\n";
