# SPDX-License-Identifier: GPL-2.0
import argparse
import csv
import sqlite3
import tarfile
import tempfile
argparse.ArgumentParser().parse_args()
with tempfile.TemporaryFile() as file, tarfile.open(fileobj=file, mode="w:xz"):
    print(sqlite3.connect(":memory:").execute("select ?", next(csv.reader(["a"]))).fetchall())
