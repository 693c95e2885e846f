# SPDX-License-Identifier: GPL-2.0
use Template;
Template->new->process(\"[% USE date; USE Math; Math.sqrt(4) | html %]\n") or die;
