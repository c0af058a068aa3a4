"""Makes seeded scripts for player.c that are valid: each ends on any driver that keeps the rules.

Every command has a set of needs: the queues that must be flushed before it can end, and the things
that the program must do first. Before a call that blocks, the script meets all the needs.
"""

import random
from dataclasses import dataclass, field

EVERYTHING = frozenset({
    "unordered",  # queues that are out of order
    "cancel",  # a user event that is given an error
    "cascade",  # the same, with any commands behind it
    "native", "svm", "build",  # callbacks of these kinds
    "replay",  # command buffers
    "semaphore",
    "sharing",  # threads and callbacks use the program's queues and set its user events
    "stall",  # a callback waits for the program
    "finish",  # clFinish waits for what has already been flushed
})  # fmt: skip


@dataclass(eq=False)
class Duty:
    """Lines that the program has yet to play; or what someone else will do once `needs` are met."""

    lines: list = field(default_factory=list)
    needs: set = field(default_factory=set)


@dataclass(eq=False)
class Event:
    number: int
    needs: set
    fails: bool = False
    duty: Duty = None  # of a user event


class Script:
    """`features` is the part of EVERYTHING that the driver has."""

    def __init__(self, seed, features, last_number):
        self.random = random.Random(seed)
        self.features = features
        self.lines, self.routines, self.closing = [], [], []
        self.last_number = last_number
        self.needs_of_queue, self.events, self.duties, self.flags = {}, [], [], []
        self.sums, self.side_queues, self.stalls = {}, [], set()
        for _ in range(self.random.randint(1, 4)):
            self.add_queue()

    def number(self):
        self.last_number += 1
        return self.last_number

    def chance(self, probability):
        return self.random.random() < probability

    def duty(self, *lines):
        self.duties.append(Duty(list(lines)))
        return self.duties[-1]

    def new_queue(self, kind=0):
        queue = self.number()
        self.lines.append(f"queue {queue} {kind}")
        self.sums[queue] = 0
        return queue

    def add_queue(self):
        is_unordered = "unordered" in self.features and self.chance(0.4)
        queue = self.new_queue(is_unordered + 2 * self.chance(0.3))
        self.needs_of_queue[queue] = {queue}

    def some_queue(self):
        return self.random.choice(list(self.needs_of_queue))

    def closure(self, needs):
        found, work = set(), list(needs)
        while work:
            need = work.pop()
            if need not in found:
                found.add(need)
                work += getattr(need, "needs", ())
        return found

    def meet(self, needs):
        needs = self.closure(needs | self.stalls)
        for duty in self.duties:
            if duty in needs:
                self.lines += duty.lines
                duty.lines = []
        self.lines += [f"flush {queue}" for queue in self.needs_of_queue if queue in needs]

    def command(self, word, argument=0, queue=None, may_fail=True, needs=()):
        queue = queue or self.some_queue()
        usable = [event for event in self.events if may_fail or not event.fails]
        waits = self.random.sample(usable, min(len(usable), self.random.choice([0, 0, 1, 1, 2])))
        self.needs_of_queue[queue] = self.needs_of_queue[queue].union(
            needs, *(event.needs for event in waits)
        )
        event = Event(-1, self.needs_of_queue[queue], any(event.fails for event in waits))
        if word == "read" and argument:
            self.meet(event.needs)
        elif word != "brief" and self.chance(0.7):
            event.number = self.number()
            self.events.append(event)
        numbers = [queue, event.number, argument, *(event.number for event in waits)]
        self.lines.append(" ".join([word, *map(str, numbers)]))
        if word in ("launch", "replay") and not event.fails:
            self.sums[queue] += argument
        return event

    def side_queue(self):
        """For a callback or a thread."""
        if "sharing" in self.features and self.chance(0.7):
            queue = self.some_queue()
        else:
            queue = self.new_queue()
        self.side_queues.append(queue)
        return queue

    def launches(self, queue, count):
        amounts = [self.random.randint(1, 99) for _ in range(count)]
        self.sums[queue] += sum(amounts)
        return [f"launch {queue} -1 {amount}" for amount in amounts]

    def routine(self, lines=None):
        """Without lines, one that launches."""
        if lines is None:
            queue = self.side_queue()
            lines = [*self.launches(queue, self.random.randint(1, 2)), f"flush {queue}"]
        self.flags.append(self.number())
        self.routines += [f"routine {self.flags[-1]}", *lines]
        return self.flags[-1]

    def launch(self):
        self.command("launch", self.random.randint(1, 99))

    def transfer(self):
        self.command("read", int(self.chance(0.4)), may_fail=False)

    def order(self):
        self.command(self.random.choice(["marker", "barrier"]))

    def refused(self):
        self.lines.append(f"refused {self.some_queue()} -1 0")

    def gate(self):
        number, fails = self.number(), "cascade" in self.features and self.chance(0.2)
        duty = self.duty(f"set {number} {-5 * fails}")
        self.lines.append(f"gate {number}")
        self.events.append(Event(number, {duty}, fails, duty))

    def cancel(self):
        """Apart from all else, since drivers differ in what a failure does to its queue."""
        queue, gate, event = self.new_queue(), self.number(), self.number()
        self.lines += [f"gate {gate}", f"launch {queue} {event} 5 {gate}", f"flush {queue}"]
        self.duty(f"set {gate} -5", f"wait {event}")
        self.closing += [f"release {gate}", f"release {event}", f"close {queue}"]

    def do_a_duty(self):
        if self.duties:
            duty = self.random.choice(self.duties)
            if any(line.startswith("wait") for line in duty.lines):
                self.meet(set())
            self.lines += duty.lines
            duty.lines = []

    def flush(self):
        self.lines.append(f"flush {self.some_queue()}")

    def finish(self):
        queue = self.some_queue()
        self.meet(self.needs_of_queue[queue])
        self.finish_all([queue])

    def finish_all(self, queues):
        """Some drivers' clFinish waits only if it finds a command to flush."""
        for queue in queues:
            if "finish" not in self.features:
                self.lines.append(f"marker {queue} -1 0")
            self.lines.append(f"finish {queue}")

    def wait(self):
        if self.events:
            event = self.random.choice(self.events)
            self.meet(event.needs)
            word = self.random.choice(["wait", "poll"])
            self.lines += [f"{word} {event.number}", f"state {event.number}"]

    def release(self):
        """On PoCL, an event must outlive the commands that it makes fail."""
        spare = [event for event in self.events if not event.duty and not event.fails]
        if spare:
            event = self.random.choice(spare)
            self.events.remove(event)
            self.lines.append(f"release {event.number}")

    def replace_queue(self):
        queue = self.some_queue()
        if queue not in self.side_queues and "sharing" in self.features:
            self.add_queue()
            self.closing.append(f"await {self.routine_behind(queue)}")
            self.lines.append(f"close {queue}")
            del self.needs_of_queue[queue]

    def routine_behind(self, queue):
        event, routine = self.number(), self.routine([])
        self.lines += [f"marker {queue} {event} 0", f"callback {event} {routine}"]
        self.closing.append(f"release {event}")
        return routine

    def callback(self):
        """It launches, or opens a gate that its own command does not need."""
        commands = [event for event in self.events if not event.duty and not event.fails]
        if not commands:
            return
        event = self.random.choice(commands)
        gates = [
            gate.duty
            for gate in self.events
            if gate.duty and gate.duty.lines and gate.duty not in self.closure(event.needs)
        ]
        lines = None
        if gates and "sharing" in self.features and self.chance(0.5):
            duty = self.random.choice(gates)
            lines, duty.lines, duty.needs = duty.lines, [], event.needs
        routine = self.routine(lines)
        self.lines.append(f"callback {event.number} {routine}")

    def stall(self):
        """A callback that waits for the program, on what may be the driver's only thread."""
        queue, gate, event, flag = self.new_queue(), self.number(), self.number(), self.number()
        routine = self.routine([f"await {flag}"])
        self.sums[queue] += 1
        self.lines += [f"gate {gate}", f"launch {queue} {event} 1 {gate}"]
        self.lines += [f"callback {event} {routine}", f"set {gate} 0", f"flush {queue}"]
        self.stalls.add(self.duty(f"raise {flag}"))
        self.closing += [f"release {gate}", f"release {event}", f"close {queue}"]

    def host_code(self, word):
        self.command(word, self.routine(), may_fail=False)

    def native(self):
        self.host_code("native")

    def svm(self):
        self.host_code("svm")

    def build(self):
        self.lines.append(f"build {self.routine()}")

    def destructor(self):
        """The buffer must go once its launch is over, with no further call."""
        routine = self.routine([])
        event = self.command("brief", routine, may_fail=False)
        if "sharing" in self.features and self.chance(0.5):
            self.meet(event.needs)
            self.lines.append(f"await {routine}")

    def replay(self):
        self.command("replay", self.random.randint(1, 99))

    def semaphore(self):
        """The wait comes before its signal or after it."""
        semaphore, source = self.number(), self.new_queue()
        duty = self.duty(f"signal {source} -1 {semaphore}")
        self.needs_of_queue[source] = {source}
        if self.chance(0.5):
            self.do_now(duty)
            self.command("obey", semaphore, may_fail=False, needs={source})
            return
        del self.needs_of_queue[source]
        duty.lines.append(f"flush {source}")
        self.side_queues.append(source)
        self.command("obey", semaphore, may_fail=False, needs={duty})

    def do_now(self, duty):
        self.lines += duty.lines
        duty.lines = []

    def thread(self):
        """It holds a queue up until the program raises a flag."""
        queue, gate, flag = self.side_queue(), self.number(), self.number()
        self.sums[queue] += 7
        lines = [*self.launches(queue, 2), f"gate {gate}", f"launch {queue} -1 7 {gate}"]
        lines += [*self.launches(queue, 2), f"await {flag}", f"set {gate} 0", f"flush {queue}"]
        routine, duty = self.routine(lines), self.duty(f"raise {flag}")
        if queue in self.needs_of_queue:
            self.needs_of_queue[queue] = self.needs_of_queue[queue] | {duty}
        self.lines.append(f"thread {routine}")
        self.closing += [f"join {routine}", f"release {gate}"]

    def moves(self):
        weights = {
            self.launch: 12, self.transfer: 3, self.order: 3, self.refused: 1, self.gate: 4,
            self.do_a_duty: 3, self.flush: 1, self.finish: 1, self.wait: 2, self.release: 2,
            self.replace_queue: 1, self.callback: 3, self.destructor: 0.5, self.thread: 1,
        }  # fmt: skip
        for name in ("cancel", "native", "svm", "replay", "semaphore", "stall", "build"):
            if name in self.features:
                weights[getattr(self, name)] = 0.7
        return self.random.choices(list(weights), weights.values(), k=self.random.randint(15, 45))

    def end(self):
        self.meet(set())
        self.meet({*self.duties, *self.needs_of_queue})
        queues = sorted({*self.needs_of_queue, *self.side_queues})
        if "sharing" not in self.features:
            self.finish_all(self.needs_of_queue)
            self.release_events()
        self.lines += [f"await {flag}" for flag in self.flags]
        self.finish_all(queues)
        self.release_events()
        self.lines += [*self.closing, *(f"close {queue}" for queue in queues)]

    def release_events(self):
        for event in self.events:
            self.lines += [f"{word} {event.number}" for word in ("poll", "state", "release")]
        self.events = []


def generate(seeds, features=EVERYTHING):
    """A script with each seed's program in turn, and the sum that each buffer must end with."""
    lines, routines, sums, last_number = [], [], {}, 0
    for seed in seeds:
        script = Script(seed, features, last_number)
        for move in script.moves():
            move()
        script.end()
        lines += script.lines
        routines += script.routines
        sums.update({f"sum{queue}": str(total) for queue, total in script.sums.items()})
        last_number = script.last_number
    return "\n".join([*lines, *routines]), sums
