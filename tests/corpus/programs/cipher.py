# SPDX-License-Identifier: GPL-2.0
from cryptography.fernet import Fernet
key = Fernet(Fernet.generate_key())
print(key.decrypt(key.encrypt(b"secret")))
