# SPDX-License-Identifier: GPL-2.0
import rich.console
import rich.table
table = rich.table.Table("name", "size")
table.add_row("a", "1")
rich.console.Console().print(table)
