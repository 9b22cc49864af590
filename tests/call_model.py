"""Draws a random script for programs/scripted.c, and predicts each call's result and the counters.

The script checks every result against the kernel's, so a wrong model cannot pass.
"""

import os
import random
from collections import Counter, defaultdict
from dataclasses import dataclass

FOLDERS = ["a", "b", "a/c"]
SIZES = [1, 2, 7, 100, 1000, 4095, 4096, 4097, 20000]
STREAM_FLAGS = {"r": 0, "w": os.O_CREAT | os.O_TRUNC, "a": os.O_CREAT | os.O_APPEND}


@dataclass
class Inode:
    name: str
    size: int = 0


@dataclass
class OpenFile:
    """An open file description, which duplicates and forked children share."""

    name: str
    inode: Inode
    reads: bool
    writes: bool
    appends: bool
    position: int = 0


class Model:
    def __init__(self, root, seed):
        self.root, self.random = root, random.Random(seed)
        self.script, self.counters = [], defaultdict(Counter)
        self.inodes, self.files, self.cwd = {}, {}, root
        # A descriptor keeps the name it was opened by. A child takes the name at its first use.
        self.names, self.inherited = {}, []
        self.folders = [root / name for name in FOLDERS]
        # Folders have the first slots. Each racing thread gets slots and file names of its own.
        self.slots, self.prefix, self.racing = range(3, 10), "f", False
        for slot, folder in enumerate(self.folders):
            self.say("open", 0, -1, slot, os.O_DIRECTORY, folder)

    def say(self, call, result=0, slot=0, a=0, b=0, path="-", other="-"):
        self.script.append(f"{call} {result} {slot} {a} {b} {path} {other}\n")

    def count(self, module, name, *counters):
        self.counters[module, name].update(counters)

    def pick(self, *choices):
        return self.random.choice(choices)

    def some_name(self):
        return str(self.pick(*self.folders) / f"{self.prefix}{self.random.randrange(2)}")

    def spell(self, name, at=-1):
        relative = os.path.relpath(name, self.cwd if at < 0 else self.folders[at])
        return self.pick(name, relative, f"./{relative}", name.replace("/a/", "/b/..//a/"))

    def some_start(self, call):
        at = self.pick(-1, -1, 0, 1, 2)
        return call if at < 0 else f"{call}at", at

    def find(self, name, flags):
        if flags & os.O_EXCL if name in self.inodes else not flags & os.O_CREAT:
            return None
        inode = self.inodes.setdefault(name, Inode(name))
        inode.size *= not flags & os.O_TRUNC
        return inode

    def move(self, module, file, writing, size, offset=None, append=False):
        """Transfer bytes at an offset or the position, count them, and return how many moved."""
        start = file.position if offset is None else offset
        if writing and (append or file.appends):
            start = file.inode.size
        size = size if writing else max(0, min(size, file.inode.size - start))
        counters, done = self.counters[module, file.name], "WRITTEN" if writing else "READ"
        counters[f"BYTES_{done}"] += size
        if size:
            counters[f"MAX_BYTE_{done}"] = max(counters[f"MAX_BYTE_{done}"], start + size - 1)
            file.inode.size = max(file.inode.size, start + size)
            file.position = start + size if offset is None else file.position
        return size

    def seek(self, module, file):
        whence, target = self.random.randrange(3), self.random.randrange(file.inode.size + 5000)
        distance = target - (0, file.position, file.inode.size)[whence]
        file.position = target
        self.count(module, file.name, "SEEKS")
        return distance, whence

    def open(self, slot):
        name, (call, at) = self.some_name(), self.some_start("open")
        flags = access = self.pick(os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_RDWR)
        flags |= self.pick(0, os.O_CREAT, os.O_CREAT, os.O_CREAT | os.O_EXCL)
        flags |= self.pick(0, 0, 0, os.O_APPEND, os.O_TRUNC if access else 0)
        inode = self.find(name, flags)
        self.say(call, 0 if inode else -1, at, slot, flags, self.spell(name, at))
        if inode:
            modes = access != os.O_WRONLY, access != os.O_RDONLY, bool(flags & os.O_APPEND)
            self.files[slot] = OpenFile(name, inode, *modes)
            self.names[slot] = name
            self.count("POSIX", name, "OPENS")
        else:
            self.count("META", os.path.dirname(name), "FAILURES")

    def transfer(self, slot, file):
        writing, size = self.pick(True, False), self.pick(*SIZES)
        verb, offset = "write" if writing else "read", self.random.randrange(50000)
        call, offset = self.pick(
            *[(verb, None)] * 4,
            *[(f"{verb}v", None), (f"p{verb}", offset), (f"p{verb}v", offset)],
            (self.pick(f"p{verb}v2", "append" if writing else "preadv2"), self.pick(None, offset)),
        )
        result = -1
        if file.writes if writing else file.reads:
            result = self.move("POSIX", file, writing, size, offset, call == "append")
            self.count("POSIX", file.name, "WRITES" if writing else "READS")
        self.say(call, result, slot, size, -1 if offset is None else offset)

    def duplicate(self, slot, file):
        copy = self.pick(*(other for other in self.slots if other != slot))
        call = self.pick("dup2", "dup3") if copy in self.files else self.pick("dup", "dupfd")
        self.say(call, 0, slot, copy, self.pick(0, 700))
        self.files[copy], self.names[copy] = file, file.name
        self.count("POSIX", file.name, "OPENS", "DUPS")

    def use_descriptor(self):
        slot = self.pick(*self.slots)
        file = self.files.get(slot)
        call = self.pick(*["move"] * 9, "lseek", "dup", "close", "setfl", "fstat", "ftruncate")
        if file and call != "setfl":
            file.name = self.names.setdefault(slot, file.inode.name)
        if not file:
            self.open(slot)
        elif call == "lseek":
            distance, whence = self.seek("POSIX", file)
            self.say(call, file.position, slot, distance, whence)
        elif call == "dup":
            self.duplicate(slot, file)
        elif call == "close":
            self.say(self.pick("close", "close_range"), 0, slot)
            del self.files[slot]
        elif call == "setfl":
            if any(file is each for each in self.inherited):
                return  # Weir does not see another process change the mode: docs/limits.md.
            file.appends = self.pick(True, False)
            self.say(call, 0, slot, os.O_APPEND * file.appends)
        elif call == "fstat":
            self.say(call, 0, slot)
            self.count("POSIX", file.name, "STATS")
        elif call == "ftruncate" and file.writes:
            file.inode.size = self.pick(0, *SIZES)
            self.say(call, 0, slot, file.inode.size)
            self.count("META", file.name, "TRUNCATES")
        else:
            self.transfer(slot, file)

    def use_name(self):
        name, other = self.some_name(), self.some_name()
        kind = self.pick("unlink", "truncate", "rename")
        call, at = (kind, -1) if kind == "truncate" else self.some_start(kind)
        path = self.spell(name, at)
        if name not in self.inodes:
            self.say(call, -1, at, 0, 0, path, other)
            self.count("META", os.path.dirname(name), "FAILURES")
        elif kind == "unlink":
            self.say(call, 0, at, path=path)
            del self.inodes[name]
            self.count("META", name, "UNLINKS")
        elif kind == "truncate":
            self.inodes[name].size = self.pick(0, *SIZES)
            self.say(call, 0, at, self.inodes[name].size, path=path)
            self.count("META", name, "TRUNCATES")
        else:
            other_at = -1 if at < 0 else self.pick(-1, 0, 1, 2)
            self.say(call, 0, at, other_at, 0, path, self.spell(other, other_at))
            self.inodes[other] = self.inodes.pop(name)
            self.inodes[other].name = other
            self.count("POSIX", name, "RENAME_SOURCES")
            self.count("POSIX", other, "RENAME_TARGETS")

    def use_stream(self):
        """A stream's whole life, so that nothing else touches the file while it holds a buffer."""
        name, mode, slot = self.some_name(), self.pick(*"rwa") + self.pick("", "+"), self.slots[0]
        inode = self.find(name, STREAM_FLAGS[mode[0]])
        self.say("fopen", 0 if inode else -1, slot, path=self.spell(name), other=mode)
        if not inode:
            self.count("META", os.path.dirname(name), "FAILURES")
            return
        file = OpenFile(name, inode, mode not in "wa", mode != "r", mode[0] == "a")
        self.count("STDIO", name, "OPENS")
        threaded = self.random.random() < 0.2
        # C requires a seek between reading and writing.
        for burst in range(self.random.randrange(1, 4)):
            if burst:
                self.say("fseek", 0, slot, *self.seek("STDIO", file))
            writing = self.pick(file.writes, not file.reads)
            for _ in range(self.random.randrange(4)):
                self.stream_transfer(slot, file, writing, threaded)
        self.say("fclose", 0, slot)

    def stream_transfer(self, slot, file, writing, threaded):
        size = self.pick(*SIZES)
        *locking, inline = ("fwrite", "fprintf", "putc") if writing else ("fread", "getc")
        call = self.pick(*locking, inline)
        moved = self.move("STDIO", file, writing, size)
        calls = moved if call == inline else moved > 0
        self.counters["STDIO", file.name]["WRITES" if writing else "READS"] += calls
        elsewhere = threaded and self.pick(True, False)
        if elsewhere:
            self.say("thread")
        self.say(call, moved, slot, size, int(threaded))
        if elsewhere:
            self.say("end")
        if writing and self.random.random() < 0.2:
            self.say("fflush", 0, slot)
            self.count("STDIO", file.name, "FLUSHES")

    def change_directory(self):
        slot = self.random.randrange(len(self.folders))
        folder = self.folders[slot]
        self.say(self.pick("chdir", "fchdir"), 0, slot, path=self.spell(str(folder)))
        self.cwd = folder

    def branch(self, kind, steps):
        before = dict(self.files), self.names, self.inherited, self.cwd
        if kind == "fork":
            self.names, self.inherited = {}, list(self.files.values())
        self.say(kind)
        self.draw(steps)
        if kind == "fork":
            self.files, self.names, self.inherited, self.cwd = before

    def race(self, steps):
        before = self.slots, self.prefix
        self.racing = True
        for racer in (1, 2, 3):
            self.slots, self.prefix = range(10 * racer, 10 * racer + 3), f"racer{racer}-"
            self.branch("race", steps)
        self.say("join")
        (self.slots, self.prefix), self.racing = before, False

    def draw(self, steps):
        for _ in range(steps):
            roll = self.random.random()
            if roll < 0.06:
                self.use_name()
            elif roll < 0.12:
                self.use_stream()
            elif roll < 0.93 or self.racing:
                self.use_descriptor()
            elif roll < 0.96:
                self.change_directory()
            elif roll < 0.995:
                self.branch(self.pick("thread", "fork"), steps // 20)
            else:
                self.race(steps // 10)
        self.say("end")
