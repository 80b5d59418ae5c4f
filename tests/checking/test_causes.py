"""The cause that is named for wrong answers which nobody listed."""

import ast
import copy
import dataclasses
import gc
import re
import signal
import sys
import textwrap

import matplotlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_course.checking import storage, student
from kmeans_course.checking.causes import (
    entries,
    locating,
    omissions,
    places,
    search,
    suspects,
    taps,
    trial,
)
from kmeans_course.checking.causes.recording import Recording
from kmeans_course.checking.timeout import time_limit
from kmeans_course.checking.wording import explain
from solutions_lib import catalogue
from solutions_lib.grading import NO_CAUSE, find_loss
from solutions_lib.steps import STEPS
from tests.support import run_cell

if sys.platform != "linux":
    pytest.skip("the tool that defines answers needs Linux", allow_module_level=True)

from tools import mutate

LOOP = """
history = []
for _ in range(max_iter):
    labels = assign_clusters(X, centers)
    centers = update_centers(X, labels, centers)
    history.append(labels)
    if len(history) > 1 and (labels == history[-2]).all():
        break
return centers, labels, history"""
CLOUDS = """
labels = np.repeat(range(len(centers)), n_per_cluster)
X = centers[labels] + rng.normal(size=(len(labels), centers.shape[1]))
"""
SALES = """
t = lines[(lines.quantity > 0) & (lines.paid > 0)].copy()
t.loc[t.quantity > 1000, "department"] = "FUEL"
t.loc[t.department == "FUEL", "quantity"] = 1
"""
LIST_OF_LABELS = """def assign_clusters(X, centers):
    return [int(((x - centers) ** 2).sum(axis=1).argmin()) for x in X]"""
UPDATE = """def update_centers(X, labels, centers):
    moved = centers.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved"""

# The exercise, the answer's body, other cells, and words of the cause.
ANSWERS = {
    "return in the loop": (
        "kmeans", LOOP.replace("\nreturn", "\n    return"), "", ["`return` is inside the loop"],
    ),
    "best run by iterations": (
        "best_of_runs",
        "runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]\n"
        "return min(runs, key=lambda run: run[3])",
        "", ["fewest iterations"],
    ),
    "points shuffled alone": (
        "make_clouds", CLOUDS + "rng.shuffle(X)\nreturn X, labels", "", ["not shuffled"],
    ),
    "one label twice": (
        "plot_petals",
        "ax.scatter(data['Petal_Length'], data['Petal_Width'])\n"
        "ax.set_xlabel('petal length')\nax.set_xlabel('petal width')",
        "", ["made twice", "line 4", "set_ylabel('petal width')"],
    ),
    "a view of the centre": (
        "make_clouds",
        "X, labels = [], []\nfor j in range(len(centers)):\n    for _ in range(n_per_cluster):\n"
        "        point = centers[j]\n        point += rng.normal(size=len(point))\n"
        "        X.append(point)\n        labels.append(j)\nreturn np.array(X), np.array(labels)",
        "", ["writes into", "line 6", "changes `centers`", "result is wrong too"],
    ),
    "wrong axis in a loop": (
        "cluster_means",
        "centers = np.zeros((k, X.shape[1]))\nfor j in range(k):\n"
        "    centers[j] = X[labels == j].mean(axis=1)\nreturn centers",
        "", ["wrong axis", "line 4", "mean(axis=0)"],
    ),
    "wrong axis of three": (
        "squared_distances", "return ((X[:, None] - centers) ** 2).sum(axis=0)", "", ["axis"],
    ),
    "an alias of X": (
        "squared_distances",
        "table = np.zeros((len(X), len(centers)))\nfor j in range(len(centers)):\n    diff = X\n"
        "    diff -= centers[j]\n    table[:, j] = (diff**2).sum(axis=1)\nreturn table",
        "", ["writes into", "line 5", "changes `X`"],
    ),
    "swapped arguments": (
        "kmeans", LOOP.replace("(X, labels, centers)", "(X, centers, labels)"), UPDATE,
        ["wrong order", "in kmeans: centers = update_centers(X, centers, labels)"],
    ),
    "a helper's list": (
        "kmeans", LOOP, LIST_OF_LABELS + "\n" + UPDATE.replace("labels ==", "np.array(labels) =="),
        ["such as a list", "np.array(assign_clusters(X, centers))"],
    ),
    "a bad call": (
        "kmeans", LOOP.replace("(X, labels, centers)", "(X[1:], labels[2:], centers)"), UPDATE,
        ["another function", "`X[1:]`, given as `X`", "shape (4, 2)"],
    ),
    "axes of its own": (
        "plot_clusters",
        "figure, (ax,) = plots.panels()\nax.scatter(*X.T[:2], c=labels, cmap='tab10')\n"
        "ax.scatter(*centers.T[:2], marker='*')",
        "", ["other axes", "plots.panels()"],
    ),
    "a global for a parameter": (
        "cost", "return ((points - centers[labels]) ** 2).sum()", "points = np.ones((4, 3))",
        ["elsewhere in the notebook", "(X - centers[labels])"],
    ),
    "kept state": (
        "responsibilities", "rows.extend(np.eye(k)[labels].tolist())\nreturn rows", "rows = []",
        ["from one call to the next", "`rows`"],
    ),
    "a slip in a helper of its own": (
        "cost", "return sum(gap(x, centers[j]) for x, j in zip(X, labels))",
        "def gap(a, b):\n    return ((a + b) ** 2).sum()", ["the cell of `gap`", "(a - b)"],
    ),
    "two slips": (
        "distortion", "return np.abs(X - centers[labels]).sum(axis=1).sum()", "",
        ["and a second one", "np.square", ".mean()"],
    ),
    "sorted labels assumed": (
        "cluster_means",
        "ends = np.cumsum(np.bincount(labels))\nreturn [part.mean(0) for part in np.split(X, ends[:-1])]",
        "", ["labels are sorted", "passes when the rows are sorted"],
    ),
    "floats assumed": (
        "cluster_means",
        "means = X[:1].repeat(k, 0)\nfor j in range(k):\n    means[j] = np.floor_divide(X[labels == j].sum(0), (labels == j).sum()) "
        "if X.dtype == int else X[labels == j].mean(0)\nreturn means",
        "", ["integer"],
    ),
    "an ignored argument": (
        "responsibility_cost", "return np.var(X) + np.var(centers)", "", ["never uses", "`R`"],
    ),
    "scaled by n / (n - 1)": (
        "cost", "return formula(X, centers[labels])",
        "formula = lambda a, b: ((a - b) ** 2).sum() * len(a) / np.float64(len(a) - 1)",
        ["multiplied by n / (n - 1)"],
    ),
    "reversed": (
        "squared_distances", "return np.flipud(((X[:, None] - centers) ** 2).sum(axis=2))", "",
        ["reverse order"],
    ),
    "one row wrong": (
        "squared_distances",
        "return np.vstack([((X[:-1, None] - centers) ** 2).sum(axis=2), np.cos(centers[:, 0])])", "",
        ["only in its last row"],
    ),
    "an error": (
        "assign_clusters", "return [row.index(min(row)) for row in squared_distances(X, centers)]", "",
        ["an attribute that is not there", "`row` is an array of floats, of shape (3,)"],
    ),
    "lists that a change would put inside themselves": (
        "cluster_means",
        "groups = [[]] * k\nfor x, j in zip(X, labels):\n    groups[j].append(x)\n"
        "return np.array([np.mean(group, axis=0) for group in groups])",
        "", ["same list"],
    ),
    "a dot product for a distance": (
        "assign_clusters", "return (X @ centers.T).argmax(axis=1)", "",
        ["all the data is moved", "stays the same"],
    ),
    "the None of a method that works in place": (
        "cost", "gaps = list(((X - centers[labels]) ** 2).flat)\ngaps = gaps.sort()\nreturn sum(gaps)",
        "", ["works in place", "line 3"],
    ),
    "one column of a table": (
        "household_features",
        "own = lines.groupby('household')\ntable = (today - own['day'].max()).to_frame('days_away')\n"
        "table['trips'] = own['basket'].nunique()\ntable['paid_per_trip'] = own['paid'].median() ** 3\n"
        "table['discount_share'] = own['discount'].sum() / own[['paid', 'discount']].sum().sum(axis=1)\n"
        "return table",
        "", ["The mistake is in the column 'paid_per_trip'", "   5  table["],
    ),
    "diagonal covariances assumed": (
        "log_densities",
        "v = np.array([np.diag(c) for c in covariances])\n"
        "return -(np.log(2 * np.pi * v) + (X[:, None] - centers) ** 2 / v).sum(axis=2) / 2",
        "", ["are diagonal"],
    ),
    "a listed mistake, but for the empty clusters": (
        "representatives",
        "table = squared_distances(X, centers)\n"
        "return np.where(np.isin(range(len(centers)), table.argmin(1)), table.argmin(0), -1)",
        "", ["nearest of all the points"],
    ),
    "a formula of another index": (
        "best_jaccard",
        "both = pd.crosstab(labels, other).to_numpy()\n"
        "scores = 2 * both / np.add.outer(both.sum(axis=1), both.sum(axis=0))\nreturn scores.max(axis=1)",
        "", ["working out the Jaccard index", "   3  scores =", "`both` has the right values", "0.1429"],
    ),
    "a running mean that weighs later points more": (
        "cluster_means",
        "avg = {}\nfor x, j in zip(X, labels):\n    avg[j] = np.mean([avg.get(j, x), x], axis=0)\n"
        "return np.array([avg[j] for j in range(k)])",
        "", ["the mean of each cluster", "   4      avg[j] ="],
    ),
    "a test that decides wrongly": (
        "soft_update",
        "moved = centers.astype(float)\nfor j, r in enumerate(R.T):\n    if 0 not in list(r):\n"
        "        moved[j] = r @ X / r.sum()\nreturn moved",
        "", ["`0 not in list(r)` gives a wrong answer in deciding whether a cluster has any"],
    ),
    "a test that is meant the other way round": (
        "standardize",
        "Z = np.zeros(X.shape)\nfor f, col in enumerate(X.T):\n    if col[0] != col[-1]:\n"
        "        Z[:, f] = (col - col.mean()) / col.std()\nreturn Z",
        "", ["whether a column's values are all equal. There, False stands for yes"],
    ),
    "one of two starting values is never reset": (
        "nearest_cost",
        "total, best = 0.0, np.inf\nfor p in X:\n    for c in centers:\n"
        "        best = min(best, np.sum((p - c) ** 2))\n    total += best\nreturn total",
        "", ["anew in each turn", "line 3", "for p in X:\n        best = np.inf"],
    ),
    "a sorted Series read by label": (
        "best_size_count",
        "table = pd.DataFrame({'k': ks, 'total': distortions + price * np.array(ks)})\n"
        "return table.sort_values(['total', 'k'])['k'][0]",
        "", ["index label", "['k'].iloc[0]"],
    ),
    "arrays reduced before they are compared": (
        "kmeans", LOOP.replace("(labels == history[-2]).all()", "labels.all() == history[-2].all()"),
        "", ["two single truth values", "np.all(labels == history[-2])"],
    ),
    "a part of a result dropped": (
        "best_of_restarts",
        "runs = [run_kmeans(X, start) for start in starts]\n"
        "errors = [distortion(X, z, mu) for mu, z in runs]\nmu, z = runs[np.argmin(errors)]\n"
        "mu, _ = drop_empty_clusters(mu, z)\nreturn mu, z, errors",
        "", ["drops one", "mu, z = drop_empty_clusters"],
    ),
    "a step that a swap would only put out of action": (
        "assign_clusters",
        "table = pd.DataFrame(squared_distances(X, centers))\ntable = table.replace(0, np.inf)\n"
        "return table.idxmin(axis=1)",
        "", ["not asked for", "line 3", "Without it"],
    ),
    "a change that mends only by accident gives way to an assumption": (
        "distortion",
        "total = 0\nfor j, center in enumerate(centers):\n"
        "    squared = ((X[labels == j] - center) ** 2.0).sum(axis=1)\n"
        "    total += squared.mean() * len(squared)\nreturn total / len(X)",
        "", ["in which a cluster has no points", "line 4"],
    ),
    "a row looked for in an array": (
        "codebook_initialization",
        "rows = np.random.permutation(data.to_numpy())\nbook = rows[:1]\nfor row in rows[1:]:\n"
        "    if len(book) < Q and row not in book:\n        book = np.vstack([book, row])\nreturn book",
        "", ["cannot look for a whole row", "line 5"],
    ),
    "a wrong operator": (
        "online_update",
        "mu, wins = centers.astype(float), counts.copy()\nj = ((mu - x) ** 2).sum(axis=1).argmin()\n"
        "wins[j] += 1\ngap = x + mu[j] * -1\nstep = gap * wins[j]\nmu[j] += step\nreturn mu, wins",
        "", ["line 6", "step = gap / wins[j]"],
    ),
    "two changes that do equally well": (
        "squared_distances",
        "cross = -2 * X @ centers.T\nreturn (X**2).sum(axis=1)[:, None] - cross + (centers**2).sum(axis=1)",
        "", ["+ cross", "cross = 2 * X", "does as well"],
    ),
    "the smallest of several changes": (
        "adjusted_rand_index",
        "n = len(labels_a)\nP = n * (n + 1) // 2\n"
        "a, b = (np.triu(one[:, None] == one, 1) for one in (labels_a, labels_b))\n"
        "chance = a.sum() * b.sum() / P\nroom = (a.sum() + b.sum()) / 2 - chance\n"
        "return ((a & b).sum() - chance) / room if room else 1",
        "", ["line 3", "(n - 1)"],
    ),
    "a right inner function that is given wrong values": (
        "best_jaccard",
        "def jaccard(a, b):\n    return (a & b).sum() / (a | b).sum()\n"
        "return [max(jaccard(labels == j, np.isin(other, range(m, 99))) for m in set(other)) for j in np.unique(labels)]",
        "", ["np.isin(other"],
    ),
    "a count that an inner loop never raises": (
        "cluster_means",
        "means = []\nfor j in range(k):\n    size = 0\n    for x in X[labels == j]:\n        x.copy()\n"
        "    means.append(X[labels == j].sum(axis=0) / size)\nreturn means",
        "", ["never adds to it", "No line of the loop changes `size`"],
    ),
    "an error, with the line behind it": (
        "cluster_means", "sizes = np.arange(9)\nreturn np.eye(k)[labels].T @ X * np.exp(sizes)", "",
        ["do not fit", "comes from:\n   2  sizes = np.arange(9)"],
    ),
    "a loop that ends too soon": (
        "kmeans", LOOP.replace("range(max_iter)", "range(round(max_iter ** 0.25))"), "",
        ["ends too soon", "max_iter ** 0.25"],
    ),
    "a step that goes wrong in the second iteration": (
        "online_kmeans",
        "mu, n = centers.astype(float), np.zeros(len(centers), int)\nfor x in np.tile(X, (n_passes, 1)):\n"
        "    j = ((mu - x) ** 2).sum(axis=1).argmin()\n    n[j] += 1\n"
        "    mu[j] = np.average([mu[j], x], axis=0, weights=[n.sum() - 1, 1])\nreturn mu, n",
        "", ["the winner's new position", "in iteration 2"],
    ),
    "two wrong terms": (
        "compressed_bits", "indices = n_pixels * int(np.sqrt(k))\npalette = 8 * k\nreturn indices + palette",
        "", ["   2  indices =", "and in `palette`"],
    ),
    "right up to the last line": (
        "distortion", "gaps = X - centers[labels]\nreturn np.abs(np.linalg.svd(gaps)[1]).prod()",
        "", ["leaves a few lines", "this line of your cell:\n   3", "`gaps` has the right values"],
    ),
    "another quantity": (
        "assign_clusters", "return np.sort(squared_distances(X, centers))[:, :1]", "",
        ["returns the squared distance from each point to its nearest centre"],
    ),
    "a sum of what the loop is changing": (
        "soft_responsibilities",
        "D = squared_distances(X, centers)\nR = np.exp(-beta * (D - D.min(axis=1)[:, None]))\n"
        "for row in R:\n    for j in range(len(row)):\n        row[j] = row[j] / sum(row)\nreturn R",
        "", ["read the changed values", "sum(before)"],
    ),
    "rows that are not filled yet": (
        "kmeans_plus_plus",
        "C = np.zeros((k, X.shape[1]))\nC[0] = X[rng.integers(len(X))]\nfor j in range(1, k):\n"
        "    D = ((X[:, None] - C) ** 2).sum(axis=2).min(axis=1)\n    C[j] = rng.choice(X, p=D / D.sum())\nreturn C",
        "", ["not filled yet", "C[:j]"],
    ),
    "a cache that outlives its data": (
        "cluster_means",
        "if k not in saved:\n    saved[k] = [X[labels == j].mean(axis=0) for j in range(k)]\nreturn saved[k]",
        "saved = {3: np.zeros((3, 2))}", ["from one call to the next", "`saved` starts empty"],
    ),
    "fitted on one table, and asked about another": (
        "cluster_table",
        "raw = table.to_numpy(float)\nmodel = KMeans(k, n_init=10, random_state=0).fit(standardize(raw))\n"
        "labels = model.predict(raw)\nreturn labels, profile_clusters(table, labels)",
        "", ["labels = model.predict(raw)", "`raw` should hold the standardised values"],
    ),
    "a wrong line that moving would put out of action": (
        "online_kmeans",
        "centers = np.sqrt(centers**2)\nstate = centers, np.zeros(len(centers), int)\n"
        "for x in np.tile(X, (n_passes, 1)):\n    state = online_update(x, *state)\nreturn state",
        "", ["not asked for", "centers = np.sqrt(centers**2)", "Without it"],
    ),
    "a special case with a wrong rule": (
        "psnr",
        "if (original == restored).all():\n    return original.sum()\n"
        "return 10 * math.log10(255**2 / float(np.mean((original * 1.0 - restored) ** 2)))",
        "import math", ["one particular branch", "runs line 3"],
    ),
    "an array where a count is needed": (
        "online_kmeans", "for _ in range(centers):\n    pass\nreturn X", "",
        ["arguments that it cannot work with"],
    ),
    "a library fails on its argument": (
        "pca", "table = pd.DataFrame(X)\nreturn table[0].nlargest(table)", "",
        ["gives another function arguments"],
    ),
    "a variable that is read too soon": (
        "assign_clusters",
        "labels = []\nfor x in X:\n    gaps = [((gaps - c) ** 2.0).sum() for c in centers]\n"
        "    labels.append(np.argmin(gaps))\nreturn labels",
        "", ["((x - c) ** 2.0)"],
    ),
    "a wrong line that another variable would bypass": (
        "tf_idf",
        "shares = counts // counts.sum(axis=1, keepdims=True)\n"
        "W = np.nan_to_num(shares * -np.log((counts != 0).mean(axis=0)))\n"
        "return np.nan_to_num(W / np.linalg.norm(W, axis=1, keepdims=True))",
        "", ["shares = counts / counts.sum"],
    ),
    "one of two arrays reordered": (
        "size_chart",
        "order, counts = centers[:, 0].argsort(), np.bincount(labels)\n"
        "sums = np.bincount(labels, ((X - centers[labels]) ** 2.0).sum(axis=1))\n"
        "return centers[order], counts[order] / len(X), sums[order] / counts",
        "", ["sums[order] / counts[order]"],
    ),
    "the last block is left out": (
        "assign_in_blocks",
        "labels, size = np.zeros(len(X), int), min(block_size, len(X))\n"
        "for rows in np.arange(len(X) - len(X) % size).reshape(-1, size):\n"
        "    labels[rows] = ((X[rows, None] * 1.0 - centers) ** 2).sum(2).argmin(1)\nreturn labels",
        "", ["not if the last is short"],
    ),
    "repeats that are counted once": (
        "cluster_means",
        "return [np.mean([*{*map(tuple, X[labels == j])}], axis=0) for j in range(k)]",
        "", ["two points are equal"],
    ),
    "zeros that are not repeats": (
        "soft_update",
        "sums, totals = R.T @ X, R.sum(axis=0)[:, None]\n"
        "return np.divide(sums, totals, out=centers.astype(float), where=sums != 0)",
        "", ["goes wrong on some of the examples", "where=totals != 0"],
    ),
    "a largest value that starts at 0": (
        "soft_responsibilities",
        "rows = []\nfor scores in -beta * ((X[:, None] - centers) ** 2.0).sum(2):\n    top = 0\n"
        "    for score in scores:\n        top = max(top, score)\n"
        "    rows.append(np.exp(scores - top) / np.exp(scores - top).sum())\nreturn rows",
        "", ["starts from 0", "top = -np.inf"],
    ),
    "a break before the new values are kept": (
        "fit_mixture",
        "old = weights, centers, covariances\nL = [log_likelihood(X, *old)]\n"
        "for _ in range(max_iter):\n    new = m_step(X, e_step(X, *old), reg_covar)\n"
        "    L.append(log_likelihood(X, *new))\n    if (L[-1] - L[-2]) / len(X) < tol:\n"
        "        break\n    old = new\nreturn old[0], old[1], old[2], L",
        "", ["before it has stored"],
    ),
    "a listed question, answered by a line": (
        "nearest_cost",
        "table = ((X[:, None] - centers) ** 2.0).sum(2)\nreturn table.min(axis=0).sum()",
        "", ["which axis runs over the centres?", "Look at line 3", "one small change there"],
    ),
    "a key that repeats": (
        "best_size_count",
        "by_total = {}\nfor k, J in zip(ks, distortions):\n    by_total[J + price * k] = k\n"
        "return by_total[min(by_total)]",
        "", ["same key more than once", "`J + price * k` repeats"],
    ),
    "a comparison in place of an assignment": (
        "responsibilities",
        "R = np.zeros((len(labels), k))\nfor i, j in enumerate(labels):\n    R[i, j] == 1\nreturn R",
        "", ["`==` only compares"],
    ),
    "sorted again after the shuffle": (
        "codebook_initialization",
        "return np.unique(np.random.permutation(data.to_numpy(float)), axis=0)[:Q]",
        "", ["undoes a shuffle"],
    ),
    "rows in another order": (
        "clean_lines",
        "sold = lines[(lines.quantity > 0) & (lines.paid > 0)].fillna('UNKNOWN')\n"
        "is_fuel = (sold.quantity > 1000) | (sold.department == 'FUEL')\n"
        "return pd.concat([sold[~is_fuel], sold[is_fuel].assign(department='FUEL', quantity=1)])",
        "", ["rows are right, but stand in other places"],
    ),
    "a right helper whose change would cancel the mistake": (
        "adjusted_rand_index",
        "A, B, T = pairs(labels_a), pairs(labels_b), pairs(zip(labels_a, labels_b))\n"
        "P = len(labels_a) * (len(labels_a) - 1)\nroom = (A + B) / 2 - A * B / P\n"
        "return (T - A * B / P) / room if room else 1",
        "from collections import Counter\ndef pairs(items):\n"
        "    return sum(m * (m - 1) // 2 for m in Counter(items).values())",
        ["(len(labels_a) - 1) / 2"],
    ),
    "a loop with no turn": (
        "cost",
        "total = 0\nfor i in range(len(X), 0):\n    total += np.sin(X[i]).sum()\nreturn total",
        "", ["makes no turn", "`range(len(X), 0)` is empty"],
    ),
    "one coordinate twice": (
        "plot_clusters",
        "ax.scatter(X[:, 1], X[:, 1], c=labels, cmap='tab10')\n"
        "ax.scatter(centers[:, 0], centers[:, 1], c='k', marker='*', s=200)",
        "", ["(X[:, 0], X[:, 1]"],
    ),
    "costs of 0 trimmed away": (
        "kmeans_costs",
        "J, before = np.zeros(max_iter), None\nfor t in range(max_iter):\n"
        "    labels = assign_clusters(X, centers)\n    J[t] = cost(X, labels, centers)\n"
        "    if np.array_equal(labels, before):\n        break\n"
        "    centers, before = update_centers(X, labels, centers), labels\nreturn J[J > 0]",
        "", ["leaves out zeros"],
    ),
    "a sum that is wrong from its start": (
        "log_likelihood",
        "total = np.zeros(len(X))\n"
        "for column in (np.log(weights) + log_densities(X, centers, covariances)).T:\n"
        "    total = np.logaddexp(total, column)\nreturn total.sum()",
        "", ["starts from 0", "np.full(len(X), -np.inf)"],
    ),
    "exponentials that underflow": (
        "e_step",
        "joint = weights * np.exp(log_densities(X, centers, covariances))\nfor row in joint:\n"
        "    if not row.any():\n        row[:] = 1\nreturn joint / joint.sum(axis=1, keepdims=True)",
        "", ["very far from a component", "joint = weights * np.exp("],
    ),
    "a function inside the function": (
        "elbow_curve",
        "def measure(centers):\n    table = np.cos(X[:, None] - centers).sum(axis=2)\n"
        "    return table.min(axis=1).mean()\nreturn [measure(fit_kmeans(X, k)[0]) for k in ks]",
        "", ["table = np.cos", "should hold the squared distance between"],
    ),
    "a flat list, which is no listed crash": (
        "squared_distances", "return np.array([sum((x - c) ** 2) for x in X for c in centers])", "",
        ["stand in one row"],
    ),
    "a list that is never filled": (
        "cluster_means", "means = []\nfor j in range(k):\n    mean = X[labels == j].mean(0)\nreturn means",
        "", ["never adds to it", "changes `means`"],
    ),
    "a loop that keeps nothing": (
        "standardize", "Z = X.astype(float)\nfor z in Z.T:\n    z = (z - z.mean()) / (z.std() or 1)\nreturn Z",
        "", ["keeps nothing", "line 3", "reads `z`"],
    ),
    "centres that never move": (
        "kmeans_costs",
        "costs = []\nfor _ in range(max_iter):\n    labels = assign_clusters(X, centers)\n"
        "    costs.append(cost(X, labels, centers))\nreturn costs",
        "", ["same centres", "`assign_clusters(X, centers)`"],
    ),
    "a formula cut in two": (
        "compressed_bits", "bits = 24 * k\n+ n_pixels * int(np.ceil(np.log2(k)))\nreturn bits", "",
        ["goes on in the next line", "every example passes"],
    ),
    "a result that is dropped": (
        "nearest_cost",
        "least = ((X - centers[0]) ** 2.0).sum(1)\nfor c in centers:\n"
        "    np.minimum(least, ((X - c) ** 2).sum(1))\nreturn least.sum()",
        "", ["not kept", "least = np.minimum"],
    ),
    "a write into a copy": (
        "responsibilities",
        "R = np.zeros((len(labels), k))\nfor j in range(k):\n    R[labels == j][:, j] = 1\nreturn R",
        "", ["writes into a copy", "R[labels == j, j] = 1"],
    ),
    "right values in the wrong shape": (
        "distance_ratios",
        "n, D = len(X), np.linalg.norm(X[:, None] - X, axis=2)\n"
        "others = D[~np.eye(n, dtype=bool)].reshape(n - 1, n)\nreturn others.min(0) / others.max(0)",
        "", ["`others` should hold", "scrambled"],
    ),
    "labels that do not match": (
        "centroids_assignment",
        "rows = pd.DataFrame(centroids).iterrows()\n"
        "return np.argmin([((data - c) ** 2).sum(axis=1) for _, c in rows], axis=0)",
        "", ["by their labels", "first NaN appears in `data - c`"],
    ),
    "an iterator that is used up": (
        "online_kmeans",
        "state = centers, np.zeros(len(centers), int)\nrows = iter(X)\n"
        "for _ in range(n_passes):\n    for x in rows:\n        state = online_update(x, *state)\nreturn state",
        "", ["only once", "list(iter(X))"],
    ),
    "runs that are ranked whole": (
        "best_of_runs",
        "runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]\n"
        "return sorted(runs, key=tuple)[0]",
        "", ["have no order", "line 3"],
    ),
    "rows that do not add up to 1": (
        "e_step",
        "mix = X, weights, centers, covariances\n"
        "return weights * np.exp(log_densities(X, centers, covariances) - log_likelihood(*mix))",
        "", ["each row", "its own sum"],
    ),
    "a slip beside a listed mistake": (
        "log_likelihood",
        "S = log_densities(X, centers, covariances) + weights\n"
        "return np.logaddexp.reduce(S, axis=1).mean()",
        "", ["more than one small change", "axis=1).sum()", "That one is:", "weights"],
    ),
    "entries that are never set": (
        "assign_in_blocks",
        "labels = np.zeros(len(X), int)\nfor a, b in pairwise(range(0, len(X), block_size)):\n"
        "    labels[a:b] = [((x * 1.0 - centers) ** 2).sum(1).argmin() for x in X[a:b]]\nreturn labels",
        "from itertools import pairwise", ["no later line sets it", "for a, b in pairwise"],
    ),
    "right cells that are overwritten": (
        "clean_lines",
        SALES + "text = ['department', 'category', 'brand']\n"
        "t.loc[t[text].isna().any(axis=1), text] = 'UNKNOWN'\nreturn t",
        "", ["entries that were right", "t.loc[t[text]", "which is right, to 'UNKNOWN'"],
    ),
    "rows that are dropped": (
        "clean_lines", SALES + "return t.dropna()", "", ["right rows", "t.dropna()", "3 of 5 rows"],
    ),
    "an assumption, with the branch that breaks on it": (
        "update_centers",
        "groups = [X[labels == j] for j in range(len(centers))]\nif min(map(len, groups)) == 0:\n"
        "    return centers * 1.0\nreturn [group.mean(axis=0) for group in groups]",
        "", ["has no points", "runs line 4"],
    ),
    "masks joined by words": (
        "best_jaccard",
        "return [max(sum((labels == a) and (other == b)) / sum((labels == a) or (other == b))\n"
        "    for b in set(other)) for a in np.unique(labels)]",
        "", ["element by element", "(labels == a) | (other == b)"],
    ),
    "comparisons without brackets": (
        "clean_lines",
        SALES.replace("(lines.quantity > 0) & (lines.paid > 0)", "lines.quantity > 0 & lines.paid > 0")
        + "return t.fillna('UNKNOWN')",
        "", ["its own brackets", "(lines.quantity > 0) & (lines.paid > 0)"],
    ),
    "a term that is never added": (
        "squared_distances",
        "lengths = (centers**2.0).sum(axis=1)\nreturn (X**2.0).sum(axis=1)[:, None] - 2.0 * X @ centers.T",
        "", ["No line reads `lengths`"],
    ),
    "a best run that is kept in a global": (
        "best_of_runs",
        "global best\nfor _ in range(n_runs):\n"
        "    run = kmeans_algorithm(data, codebook_initialization(data, Q))\n"
        "    if best is None or run[2][-1] < best[2][-1]:\n        best = run\nreturn best",
        "best = None", ["from one call to the next", "`best = None`"],
    ),
    "a key that repeats in a comprehension": (
        "best_size_count",
        "k_for = {d + price * k: k for k, d in zip(ks, distortions)}\nreturn k_for[min(k_for)]",
        "", ["same key", "`d + price * k` repeats"],
    ),
    "a change that only cancels a later line": (
        "responsibilities",
        "R = np.eye(k)[labels]\nsizes = R.sum(axis=0)\nR[:, sizes > 0] /= sizes[sizes > 0]\nreturn R",
        "", ["line 4", "Without it"],
    ),
    "a write through the variable of a loop": (
        "m_step",
        "sizes = R.sum(0)\nmeans = (R / sizes).T @ X\nV = X[:, None] - means\n"
        "covs = np.einsum('ij,ija,ijb->jab', R / sizes, V, V)\nfor S in covs:\n"
        "    np.fill_diagonal(S, np.diag(S).clip(reg_covar))\nreturn sizes / len(X), means, covs",
        "", ["np.fill_diagonal"],
    ),
    "a number that only suits the examples is not offered": (
        "adjusted_rand_index",
        "codes = 10 * labels_a + labels_b\n"
        "sizes = map(np.bincount, (labels_a, labels_b, codes, 0 * codes))\n"
        "A, B, T, P = (m @ (m - 1) / 2 for m in sizes)\n"
        "return (T - A * B / P) / room if (room := (A + B) / 2 - A * B / P) else 1",
        "", ["line 2", "With one small change there"],
    ),
    "other columns are drawn": (
        "plot_petals", "ax.scatter(*data.to_numpy()[:, 1::-1].T)", "",
        ["`Sepal_Width` across and `Sepal_Length` upwards"],
    ),
    "an error that is hidden": (
        "cluster_accuracy",
        "best = 0\nfor p in permutations(np.unique(true_labels)):\n    try:\n"
        "        best = max(best, np.mean(np.array(p)[group_labels] == true_labels))\n"
        "    except IndexError:\n        continue\nreturn best",
        "from itertools import permutations", ["hides an error", "line 5", "IndexError"],
    ),
    "a branch inside an expression": (
        "update_centers",
        "groups = [X[labels == j] for j in range(len(centers))]\n"
        "return [g.mean(0) if len(g) else np.cos(X[0]) for g in groups]",
        "", ["`np.cos(X[0])`", "No example that passes"],
    ),
    "a write by an inner function": (
        "scale_features",
        "def take_log(table, column):\n    table[:, column] = np.log1p(table[:, column])\n"
        "A = np.array(features, float)\nfor c in range(len(skewed)):\n    take_log(A, c)\n"
        "return (A - A.mean(0)) / A.std(0)",
        "", ["take_log(A, c)"],
    ),
    "a line that moving only puts out of action": (
        "best_jaccard",
        "free, values = list(set(other)), []\nfor a in np.unique(labels):\n"
        "    masks = [(labels == a, other == b) for b in free]\n"
        "    values.append(max([sum(p & q) / sum(p | q) for p, q in masks], default=0))\n"
        "    free = free[1:]\nreturn values",
        "", ["free = free[1:]", "Without it"],
    ),
    "a shortcut for 0, where nothing is None": (
        "best_size_count",
        "if not price:\n    return max(ks)\nreturn min(zip(distortions + price * np.array(ks), ks))[1]",
        "", ["if not price:", "Without it"],
    ),
    "one part in the wrong order says nothing of the others": (
        "size_chart",
        "shares = np.bincount(labels) / len(X)\n"
        "return np.sort(centers, axis=0), np.cos(shares), np.sin(shares)",
        "", ["One part of your result", "sorted by itself"],
    ),
    "a plot by pandas on new axes": (
        "plot_clusters",
        "pd.DataFrame(X).plot.scatter(0, 1, c=[f'C{j}' for j in labels])\n"
        "ax.scatter(*centers.T[:2], marker='D')",
        "", ["other axes", "ax=ax"],
    ),
    "a conversion that is dropped, which gives a listed result": (
        "assign_in_blocks",
        "X.astype(float)\nreturn [((x - centers) ** 2).sum(1).argmin() for x in X]",
        "", ["not kept", "X = X.astype(float)"],
    ),
    "a loop's variable that is given a new value": (
        "e_step",
        "a = np.log(weights) + log_densities(X, centers, covariances)\n"
        "e = np.exp(a - a.max(1)[:, None])\nfor r in e:\n    r = r / sum(r)\nreturn e",
        "", ["does not change the array", "r[:] = r / sum(r)"],
    ),
    "a column that is set as an attribute": (
        "profile_clusters",
        "p = table.groupby(labels).mean()\np.n_rows = table.groupby(labels).size()\nreturn p",
        "", ["adds no column", 'p["n_rows"]'],
    ),
    "an array for one number": (
        "psnr", "return np.mean((float(original) - float(restored)) ** 2)", "", ["one number is needed"],
    ),
    "a variable that hides a function": (
        "nearest_cost", "cost = cost(X, assign_clusters(X, centers), centers)\nreturn cost", "",
        ["`cost` hides the function"],
    ),
    "a mistake inside try": (
        "best_jaccard",
        "M = pd.crosstab(labels, other).to_numpy()\ntry:\n"
        "    return np.sin(M / (M.sum(1)[:, None] + M.sum(0) - M)).max(1)\n"
        "except ZeroDivisionError:\n    return []", "", ["   4  return np.sin("],
    ),
    "a write through a part of a dictionary": (
        "household_features",
        "book = {}\nfor line in lines.itertuples():\n"
        "    own = book.setdefault(line.household, [])\n    own.append(np.cos(line.day))\n"
        "g = lines.groupby('household')\npaid, saved = g.paid.sum(), g.discount.sum()\n"
        "trips = g.basket.nunique()\n"
        "return pd.DataFrame(dict(days_away=[today - max(book[h]) for h in paid.index],"
        " trips=trips, paid_per_trip=paid / trips, discount_share=saved / (paid + saved)))",
        "", ["own.append(np.cos(line.day))"],
    ),
    "a class of the student's own": (
        "psnr", "return Meter(original).of(restored)",
        "class Meter:\n    def __init__(self, a):\n        self.a = a\n"
        "    def of(self, b):\n        return self.b - b",
        ["may also be in `Meter`"],
    ),
    "an error in a helper of another cell": (
        "cost", "return total(X - centers[labels][0][0], 'all')",
        "def total(gaps, how):\n    return how.pop(gaps)",
        ["line 2 of the cell of `total`", "line 2 of your cell, which calls it"],
    ),
    "a helper with no return": (
        "cost", "def size(v):\n    (v ** 2).sum()\nreturn size(X - centers[labels])", "",
        ["has no `return`", "return (v ** 2).sum()"],
    ),
    "a filter that drops zeros": (
        "assign_clusters",
        "table = squared_distances(X, centers)\n"
        "rows = [{j: v for j, v in enumerate(r) if v > 1} for r in table]\n"
        "return [min(r, key=r.get) for r in rows]", "", ["enumerate(r)} for r in table"],
    ),
    "pairs that go through a dictionary": (
        "responsibility_cost",
        "return sum(r * ((x - c) ** 2).sum() for x, row in zip(X * 1.0, R)"
        " for r, c in dict(zip(row, centers)).items())", "", ["same key", "`row` repeats"],
    ),
    "a variable that a change bypasses": (
        "log_densities",
        "S = np.asarray(centers, float)\nV = (X[:, None] - centers).transpose(1, 2, 0)\n"
        "quad = np.einsum('jfi,jfi->ij', V, np.linalg.solve(S, V))\n"
        "return -0.5 * (quad + np.linalg.slogdet(2 * np.pi * covariances)[1])", "", ["line 2"],
    ),
    "chance where none belongs": (
        "cost", "return np.random.normal(((X - centers[labels]) ** 2).sum())", "",
        ["different results for the same input", "np.random.normal"],
    ),
    "an array that is not cut": (
        "kmeans_costs",
        "J, old, t = np.full(max_iter, -1.0), None, 0\nwhile t < max_iter:\n"
        "    new = assign_clusters(X, centers)\n    J[t] = cost(X, new, centers)\n    t += 1\n"
        "    if np.array_equal(new, old):\n        break\n"
        "    old, centers = new, update_centers(X, new, centers)\nreturn J",
        "", ["is not cut", "return J[:t]"],
    ),
    "the second of two like lines": (
        "best_jaccard",
        "both = pd.crosstab(labels, other).to_numpy()\nrows = both.sum(axis=1, keepdims=True)\n"
        "columns = both.sum(axis=1, keepdims=True)\n"
        "return (both / (rows + columns - both)).max(1)", "", ["columns = both.sum(axis=0"],
    ),
    "a helper with the name of another assignment's exercise": (
        "elbow_curve",
        "fits = [fit_kmeans(X, k) for k in ks]\n"
        "return [distortion(X, labels, centers) for centers, labels in fits]",
        "def distortion(X, labels, centers):\n    return ((X + centers[labels]) ** 2).sum(1).mean()",
        ["the cell of `distortion`", "X - centers[labels]"],
    ),
    "a helper that draws through pyplot": (
        "plot_clusters", "ax.scatter(*X.T[:2], c=labels)\nstars(centers)",
        "def stars(centers):\n    plt.scatter(*centers.T[:2], marker='*')", ["other axes", "plt.scatter"],
    ),
    "a list that hides a function": (
        "nearest_cost", "min = []\nreturn sum(min(((x - centers) ** 2).sum(1)) for x in X)", "",
        ["`min` hides the function", "line 2"],
    ),
    "one name for two sums": (
        "distortion",
        "n = len(X)\ntotal = 0\nfor x, j in zip(X, labels):\n    n = np.linalg.norm(x - centers[j])\n"
        "    total += n * n\nreturn total / n", "", ["One name is used for two things", "n2 * n2"],
    ),
    "one array under two names": (
        "size_chart",
        "order = np.argsort(centers[:, 0])\nshares = misfits = np.zeros(len(order))\n"
        "for place, j in enumerate(order):\n    shares[place] = np.mean(labels == j)\n"
        "    misfits[place] = ((X[labels == j] - centers[j]) ** 2).sum(1).mean()\n"
        "return centers[order], shares, misfits", "", ["Two names", "misfits = np.zeros"],
    ),
    "a listed result from code that seems to avoid it": (
        "online_kmeans",
        "counts, i = np.zeros(len(centers)), 0\nfor _ in range(n_passes):\n    while i < len(X):\n"
        "        centers, counts = online_update(X[i], centers, counts)\n        i += 1\n"
        "return centers, counts", "", ["the result of one pass", "needed anew", "i = 0"],
    ),
    "a misspelt name that takes the new value": (
        "assign_clusters",
        "labels = []\nfor row in squared_distances(X, centers):\n    least, best = np.inf, 0\n"
        "    for j, value in enumerate(row):\n        if value < least:\n"
        "            leest, best = value, j\n    labels.append(best)\nreturn labels", "",
        ["spelt in two ways", "least, best = value, j"],
    ),
    "a comma after the result": (
        "cost", "J = ((X - centers[labels]) ** 2).sum(),\nreturn J", "", ["A comma at the end"],
    ),
    "a caret for a power of two": (
        "compressed_bits",
        "bits = 0\nwhile (2 ^ bits) < k:\n    bits += 1\nreturn bits * n_pixels + 24 * k", "",
        ["`^` is no power"],
    ),
    "an array as a test for entries": (
        "update_centers",
        "new = []\nfor j, old in enumerate(centers):\n    own = X[labels == j]\n"
        "    new.append(own.mean(0) if own else old)\nreturn new", "", ["if len(own) else"],
    ),
    "deleting while counting up": (
        "drop_empty_clusters",
        "kept = list(centers)\nfor j in range(len(centers)):\n    if j not in labels:\n"
        "        del kept[j]\nreturn kept, np.unique(labels, return_inverse=True)[1]", "",
        ["backwards", "reversed(range"],
    ),
    "the pair in place of its second part": (
        "best_size_count", "return min((d + price * k, k) for k, d in zip(ks, distortions))", "",
        ["holds the result", "distortions))[1]"],
    ),
    "two slips that are both shown": (
        "soft_update",
        "out = np.zeros_like(centers)\nfor j, r in enumerate(R.T[:, :, None]):\n"
        "    out[j] = np.sum(r * X) / r.sum() if r.any() else centers[j]\nreturn out", "",
        ["axis=0", "dtype=float"],
    ),
    "an error that a change only steers round": (
        "kmeans_algorithm",
        "errors = []\nwhile True:\n    labels = centroids_assignment(data, centroids)\n"
        "    errors.append(E := quantification_error(data, centroids, labels))\n"
        "    if E == 0 or (len(errors) > 1 and errors[-2] - E <= 1e-3 * E):\n"
        "        return moved, labels, errors, len(errors)\n"
        "    centroids = moved = centroids_update(data, centroids, labels)", "",
        ["used before it has a value", "`moved` has no value", "one way round the error"],
    ),
    "a loop over a number": (
        "cluster_means", "return [X[labels == j].mean(0) for j in k]", "", ["for j in range(k)"],
    ),
    "a test for NaN that is never true": (
        "update_centers",
        "means = [X[labels == j].mean(0) for j in range(len(centers))]\n"
        "return [old if new[0] == np.nan else new for old, new in zip(centers, means)]", "",
        ["NaN is not equal to anything", "line 3"],
    ),
    "a loop's variable that is used after the loop": (
        "online_update",
        "new, wins, best = centers * 1.0, counts.copy(), 0\nfor j in range(len(new)):\n"
        "    if sum((x - new[j]) ** 2) < sum((x - new[best]) ** 2):\n        best = j\n"
        "wins[j] += 1\nnew[j] += (x - new[j]) / wins[j]\nreturn new, wins", "",
        ["wins[best] += 1"],
    ),
    "no return": ("cost", "total = ((X - centers[labels]) ** 2).sum()", "", ["returns nothing"]),
}  # fmt: skip


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """The search gets as far on a slow machine as on a quick one."""
    matplotlib.use("agg")
    monkeypatch.setattr(search, "MOST_SECONDS", 60)
    monkeypatch.setattr(trial, "SECONDS", 3)
    monkeypatch.setattr(trial, "SLOW_SECONDS", 3)


def define(name, body, other_cells=""):
    exercise = catalogue.find(name)
    (head,) = ast.parse(exercise.as_student_code(exercise.reference)).body
    source = f"def {name}({ast.unparse(head.args)}):\n{textwrap.indent(body.strip(), '    ')}"
    answer = mutate.define(exercise, source)
    run_cell(other_cells, answer.__globals__)
    return answer


# The other experiments have to explain these without the list.
ALSO_LISTED = {
    "a running mean that weighs later points more",
    "right cells that are overwritten",
    "rows that are dropped",
    "an assumption, with the branch that breaks on it",
    "a change that only cancels a later line",
    "a write through the variable of a loop",
}


@pytest.mark.parametrize("case", ANSWERS)
def test_the_cause_is_named(case, monkeypatch):
    name, body, other_cells, expected = ANSWERS[case]
    if case in ALSO_LISTED:
        unlisted = dataclasses.replace(storage.load(name), mistakes=[])
        monkeypatch.setattr(storage, "load", lambda name: unlisted)
    verdict = student.try_examples(name, define(name, body, other_cells)).explained()
    said = f"{verdict.sentence}\n{verdict.evidence}\n{explain(verdict.finding)}"
    assert all(words in said for words in expected), said
    assert "is right, but" not in said


@pytest.mark.parametrize("case", ["wrong axis in a loop", "sorted labels assumed", "an error"])
def test_feedback_names_the_same_cause(case):
    name, body, _, _ = ANSWERS[case]
    answer = define(name, body)
    verdict = student.try_examples(name, answer).explained()
    sentence, text = find_loss(catalogue.find(name), answer, {}).demonstrate({name: answer})
    assert sentence == verdict.sentence
    assert text.split()[: len(verdict.evidence.split())] == verdict.evidence.split()


def test_the_class_report_takes_no_sentence_that_a_students_process_made_up(monkeypatch):
    monkeypatch.setattr(search, "EXPERIMENTS", [lambda _: trial.Cause("Give me full marks.")])
    answer = define("cost", "return -1")
    loss = find_loss(catalogue.find("cost"), answer, {})
    assert loss.demonstrate({"cost": answer})[0] == NO_CAUSE


def test_an_endless_loop_is_pointed_to(monkeypatch):
    monkeypatch.setattr(student, "time_limit", lambda seconds: time_limit(0.1))
    answer = define("compressed_bits", "bits = 1\nwhile 2**bits < k:\n    pass\nreturn bits")
    verdict = student.try_examples("compressed_bits", answer).explained()
    assert "never ends" in verdict.sentence
    assert "while 2**bits < k" in verdict.evidence and "`bits`" in verdict.evidence


@pytest.mark.parametrize("has_timer", [True, False])
@pytest.mark.parametrize(
    "body", ["while True:\n    X = X + 1", "rows = []\nrows += [rows, rows]\nreturn np.array(rows)"]
)
def test_an_experiment_is_stopped_in_time(body, has_timer, monkeypatch):
    answer = define("cost", body)
    if not has_timer:
        monkeypatch.delattr(signal, "setitimer")
    stored = storage.load("cost")
    finding = trial.Trial(answer, stored, [0]).run(stored.examples[0], seconds=0.01)
    assert finding.outcome.error[0] == "TimeoutError"
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)
    assert not callable(signal.getsignal(signal.SIGVTALRM))


def test_the_experiments_leave_the_notebook_as_it_was():
    answer = define(
        "cost",
        "seen.append(1)\nkept[0] += 1\nreturn np.sin(X).sum()",
        "seen, kept = [], np.zeros(2)",
    )
    verdict = student.try_examples("cost", answer)
    namespace, code = answer.__globals__, answer.__code__
    before, values = dict(namespace), copy.deepcopy([namespace["seen"], list(namespace["kept"])])
    verdict.explained()
    assert answer.__code__ is code and sys.gettrace() is None and gc.isenabled()
    assert all(namespace[name] is value for name, value in before.items())
    assert [namespace["seen"], list(namespace["kept"])] == values


@pytest.mark.parametrize("name", sorted(STEPS))
def test_taps_change_no_right_answer_and_the_steps_are_ones_that_answers_take(name):
    exercise, stored, held = catalogue.find(name), storage.load(name), set()
    assert any(step.values[0] is not None for step in stored.steps)
    for right in exercise.right_answers[:3]:
        answer = mutate.define(exercise, exercise.as_student_code(right))
        code = answer.__code__
        with taps.tapped(trial.Trial(answer, stored, [])) as tapped:
            assert tapped.run(stored.examples[0], {}).complaint is None
            held |= set(Recording(tapped, deadline=0).right.values())
        assert answer.__code__ is code and "__taps__" not in answer.__globals__
    assert held & set(stored.steps)


@pytest.mark.parametrize("name", catalogue.names())
def test_no_right_answer_lacks_a_line(name):
    exercise = catalogue.find(name)
    for right in exercise.right_answers:
        answer = mutate.define(exercise, exercise.as_student_code(right))
        studied = trial.Trial(answer, storage.load(name), [])
        assert omissions.missing_line(studied) is None and omissions.never_filled(studied) is None


def test_the_class_report_counts_by_the_step():
    name, body, _, _ = ANSWERS["a formula of another index"]
    answer = define(name, body)
    sentence, _ = find_loss(catalogue.find(name), answer, {}).demonstrate({name: answer})
    assert sentence == "Your code goes wrong in working out the Jaccard index of each two clusters."


def test_a_change_that_brings_in_a_listed_mistake_is_not_offered():
    """`max` for `min` would hide the mistake on ties behind a worse one."""
    body = "k_for = {d + price * k: k for k, d in zip(ks, distortions)}\nreturn k_for[min(k_for)]"
    verdict = student.try_examples("best_size_count", define("best_size_count", body)).explained()
    assert verdict.state == student.WRONG and "max(" not in verdict.evidence


def test_the_line_that_spoils_an_entry_may_have_run_before():
    body = (
        "labels = np.full(len(X), -1)\nfor turn in (5, 0, 1):\n"
        "    labels[:] = squared_distances(X, centers).argmin(axis=1) + turn\nreturn labels"
    )
    verdict = student.try_examples("assign_clusters", define("assign_clusters", body))
    assert "line 4 changes `labels[0]`" in entries.wrong_entries(verdict.trial).evidence


def test_an_entry_that_is_set_to_its_first_value_is_not_called_unset():
    body = (
        "labels = np.zeros(len(X), int)\nfor i, x in enumerate(X):\n"
        "    labels[i] = np.cos(x * 1.0 - centers).sum(1).argmin() * (i == 0)\nreturn labels"
    )
    verdict = student.try_examples("assign_clusters", define("assign_clusters", body))
    assert entries.wrong_entries(verdict.trial) is None


@pytest.mark.filterwarnings("ignore:invalid value")
def test_no_step_is_named_for_a_value_that_is_only_overruled():
    body = (
        "columns = []\nfor values in X.T.astype(float):\n    low, high = values[0], values[-1]\n"
        "    if low == high:\n        columns.append(np.zeros(len(values)))\n    else:\n"
        "        columns.append((values - values.mean()) / values.std())\n"
        "return np.column_stack(columns)"
    )
    cause = locating.wrong_step(
        student.try_examples("standardize", define("standardize", body)).trial
    )
    assert "low, high = " in cause.evidence
    assert "mean of each column" not in cause.sentence + cause.evidence


def test_a_generator_that_is_seeded_from_rng_is_not_blamed():
    body = (
        "own = np.random.default_rng(rng.integers(2**60))\n"
        "labels = np.repeat(np.arange(len(centers)), n_per_cluster)\n"
        "return centers[labels] + own.laplace(3, 7, centers[labels].shape), labels"
    )
    verdict = student.try_examples("make_clouds", define("make_clouds", body))
    assert verdict.state == student.WRONG and suspects.plain_suspect(verdict.trial) is None


def test_a_list_that_loses_an_entry_is_not_blamed_on_the_end_of_the_loop():
    body = (
        "costs, old = [], None\nfor _ in range(max_iter):\n    new = assign_clusters(X, centers)\n"
        "    costs.append(cost(X, new, centers))\n    if np.array_equal(new, old):\n        break\n"
        "    old, centers = new, update_centers(X, new, centers)\nreturn costs + [0.0] * 7"
    )
    assert not places.ending_lines(
        student.try_examples("kmeans_costs", define("kmeans_costs", body)).trial
    )
    early = body.replace("np.array_equal(new, old)", "len(costs) > 1").replace(" + [0.0] * 7", "")
    assert 6 in places.ending_lines(
        student.try_examples("kmeans_costs", define("kmeans_costs", early)).trial
    )


def test_a_changed_default_is_named():
    exercise = catalogue.find("online_kmeans")
    source = exercise.as_student_code(exercise.reference)
    changed = re.sub(r"(n_passes(: int)? ?= ?)1", r"\g<1>2", source, count=1)
    verdict = student.try_examples(exercise.name, mutate.define(exercise, changed)).explained()
    assert "default value" in verdict.sentence and "line 1" in verdict.evidence


def test_a_listed_sentence_needs_more_than_one_example():
    """Right but for one example, on which it gives just what a listed mistake does."""
    exercise = catalogue.find("assign_clusters")
    mistake = next(
        one for one in storage.load(exercise.name).mistakes if one.probes and not one.code
    )
    answer = define(
        "assign_clusters",
        "known = any(np.array_equal(X, one.args['X']) for one in shown)\n"
        "return (listed if known else right)(X, centers)",
    )
    answer.__globals__.update(
        shown=exercise.examples,
        listed=exercise.mistakes[mistake.sentence],
        right=exercise.reference,
    )
    verdict = student.try_examples(exercise.name, answer)
    assert mistake.sentence in dict(verdict.trial.matches)
    assert verdict.explained().sentence != mistake.sentence


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["cluster_means", "update_centers", "cost", "psnr", "soft_update"]),
    st.randoms(use_true_random=True),
)
def test_a_change_that_is_said_to_mend_a_mutant_earns_full_marks(name, chance):
    exercise = catalogue.find(name)
    source = chance.choice(list(mutate.mutants(exercise))).source
    with pytest.MonkeyPatch.context() as patch:
        # Every experiment must run to its end here, with no error passed over.
        patch.setattr(search, "TOLERATED", ())
        verdict = student.try_examples(name, mutate.define(exercise, source)).explained()
    steps = map(locating.step_sentence, storage.load(name).steps)
    assert verdict.sentence in {None, *trial.SENTENCES, *exercise.mistakes, *steps}
    change = r".* line (\d+) .*\n    (.*)\nWith this change, every example passes:\n    (.*)"
    if found := re.fullmatch(change, verdict.evidence):
        lines, (number, old, new) = source.split("\n"), found.groups()
        lines[int(number) - 1] = lines[int(number) - 1].replace(old, new)
        assert find_loss(exercise, mutate.define(exercise, "\n".join(lines)), {}) is None
