import functools
import math
import operator
import random
import types

import numpy as np
from deap import gp

import sparrer

ROLE = {"name": "sum", "sensors": ["x", "y"], "actions": [{"name": "give", "arguments": ["value"]}]}


class Sum:
    role, maximize = ROLE, "ticks"


def protected(a, b):
    return a / b if b else 1.0


def atan2(y, x):
    # Python's whole numbers have no -0, which alone would tell them from a brain's numbers.
    return math.atan2(y + 0.0, x + 0.0)


def if_then_else(test, yes, no):
    return yes if test else no


def test_random_trees_of_deap_compute_the_same_values():
    primitives = gp.PrimitiveSet("main", 2)
    for function in (operator.add, operator.sub, operator.mul, operator.lt, protected, min, atan2):
        primitives.addPrimitive(function, 2)
    for function in (operator.neg, math.cos, abs):
        primitives.addPrimitive(function, 1)
    primitives.addPrimitive(if_then_else, 3)
    primitives.addEphemeralConstant("small", functools.partial(lambda: np.float64(random.gauss(0, 1e-4))))
    primitives.addEphemeralConstant("whole", functools.partial(random.randint, 1, 3))
    primitives.addTerminal(True)
    primitives.addTerminal(math.pi, name="pi")
    primitives.context["np"] = types.SimpleNamespace(float64=float)
    primitives.renameArguments(ARG1="y")
    random.seed(1)
    for _ in range(60):
        tree = gp.PrimitiveTree(gp.genHalfAndHalf(primitives, 0, 5))
        brain = sparrer.import_tree(
            tree, Sum, {"ARG0": "x", "atan2": "atan2(a + 0, b + 0)", "protected": "if(b == 0, 1, a / b)"}
        )
        policy, source = sparrer.Policy(brain, ROLE), str(tree)
        for x, y in [(0.7, -3.0), (-1e6, 2.5)]:
            expected = gp.compile(source, primitives)(x, y)
            assert math.isclose(policy({"x": x, "y": y})[0].arguments[0], expected, rel_tol=1e-9), (str(tree), brain)
