# SPDX-License-Identifier: GPL-2.0
use XML::Simple;
use Template;
Template->new->process(\"[% b %]\n", XMLin('<a><b>1</b></a>')) or die;
