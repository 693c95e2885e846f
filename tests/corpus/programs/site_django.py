# SPDX-License-Identifier: GPL-2.0
import django
from django.conf import settings
from django.template import Context, Engine
settings.configure(INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"])
django.setup()
print(Engine().from_string("{{ name|upper }}").render(Context({"name": "web"})))
