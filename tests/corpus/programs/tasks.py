# SPDX-License-Identifier: GPL-2.0
import asyncio
import json
import logging
logging.warning(json.dumps(asyncio.run(asyncio.sleep(0, [1]))))
