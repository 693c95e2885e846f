# SPDX-License-Identifier: GPL-2.0
import django
from django import forms
from django.conf import settings
settings.configure(USE_I18N=False)
django.setup()
class Contact(forms.Form):
    email = forms.EmailField()
print(Contact({"email": "a@example.org"}).is_valid())
