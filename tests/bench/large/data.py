# SPDX-License-Identifier: GPL-2.0
"""data.py make|plant|load|slice: generates the large files or a tree in the current folder, or reads one."""
import random
import sys


def make_weights():
    import numpy
    from safetensors.numpy import save_file
    save_file({name: numpy.full(size, 1, "f4") for name, size in tensors()}, "weights.safetensors")


def tensors():
    """In the order of a model's layers; the file has them sorted by name."""
    yield "embed", 3 << 20
    for layer in range(24):
        for part, size in (("norm", 1024), ("q", 1 << 17), ("k", 1 << 16), ("v", 1 << 16),
                           ("o", 1 << 17), ("up", 3 << 17), ("down", 3 << 17)):
            yield f"layers.{layer}.{part}", size


def make_grid():
    import h5py
    import numpy
    with h5py.File("grid.h5", "w") as file:
        file["heat"] = numpy.ones((365, 240, 360), "f4")


def make_database():
    import sqlite3
    with sqlite3.connect("rows.db") as db:
        db.execute("create table item(shop integer, price integer, note blob)")
        db.executemany("insert into item values(?, ?, zeroblob(130))",
                       ((random.randrange(100), i) for i in range(400_000)))
        db.execute("create index by_shop on item(shop)")


def make_log():
    with open("events.log", "w") as log:
        for i in range(300_000):
            print(i, random.randbytes(52).hex(), file=log)


def make_jar():
    """12,000 classes, of which a start loads 1,000."""
    import os
    import subprocess
    os.mkdir("src")
    for i in range(12_000):
        with open(f"src/C{i}.java", "w") as source:
            print(f'class C{i} {{ static String text = "{random.randbytes(4000).hex()}"; }}',
                  file=source)
    with open("src/Main.java", "w") as source:
        print("""public class Main { public static void main(String[] words) throws Exception {
            var random = new java.util.Random(1);
            for (int i = 0; i < 1000; i++) Class.forName("C".concat(String.valueOf(random.nextInt(12000))));
        } }""", file=source)
    subprocess.run("cd src && javac -d ../classes *.java && cd .. && "
                   "jar cfe app.jar Main -C classes . && rm -r src classes", shell=True, check=True)


def plant():
    """A checkout of real files, which is still clean after a copy to another disk."""
    import subprocess
    subprocess.run("""mkdir tree && cd tree &&
        cp -a /opt/conda/lib/python3.12 /opt/conda/include /usr/share/perl /usr/share/nodejs . &&
        find . -size +256k -delete && git init -q && git config core.checkStat minimal &&
        git config core.trustCtime false && git config gc.auto 0 && git add -f . &&
        git -c user.name=bench -c user.email= commit -qm tree && git gc -q""", shell=True, check=True)


def load():
    from safetensors import safe_open
    with safe_open("weights.safetensors", "numpy") as file:
        print(sum(file.get_tensor(name)[-1] for name, _ in tensors()))


def take_slice():
    import h5py
    with h5py.File("grid.h5") as file:
        print(file["heat"][:, 100:110, :].sum())


random.seed(1)
if sys.argv[1] == "make":
    for make in make_weights, make_grid, make_database, make_log, make_jar:
        make()
else:
    {"plant": plant, "load": load, "slice": take_slice}[sys.argv[1]]()
