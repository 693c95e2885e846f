# SPDX-License-Identifier: GPL-2.0
use Template;
Template->new->process(\"[% FOREACH i IN [1, 2] %][% i %][% END %]\n") or die;
