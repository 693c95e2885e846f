# SPDX-License-Identifier: GPL-2.0
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
print(len(ec.generate_private_key(ec.SECP256R1()).sign(b"text", ec.ECDSA(hashes.SHA256()))))
