"""Steps that work on the columns of a table, or on a picture."""

import numpy as np

from solutions_lib.exercises.standardize import standardize
from solutions_lib.inputs import Array
from solutions_lib.steps.listing import Steps, steps_of


@steps_of("standardize")
def scaling(X: Array) -> Steps:
    X = np.asarray(X, float)
    varies = np.ptp(X, axis=0) > 0
    spreads = np.where(varies, X.std(axis=0), 0)
    yield "the mean of each column", X.mean(axis=0)
    yield "the values, minus their column's mean", X - X.mean(axis=0)
    yield "the variance of each column", spreads**2
    yield "the standard deviation of each column", spreads, np.where(varies, spreads, 1)
    yield "whether a column's values are all equal", ~varies


@steps_of("scale_features")
def logarithms(features: Array, skewed: list[str]) -> Steps:
    logs = np.log1p(features[list(skewed)].to_numpy(float))
    table = features.astype(float).assign(**dict(zip(skewed, logs.T, strict=True)))
    yield "whether a column is skewed", features.columns.isin(skewed)
    yield "the positions of the skewed columns", features.columns.get_indexer(skewed)
    yield "ln(1 + x) of the skewed columns", logs
    yield "the table, with logarithms in its skewed columns", table.to_numpy()
    yield from scaling(table)


@steps_of("cluster_table")
def clustering(table: Array, k: int) -> Steps:
    yield from scaling(table)
    yield "the standardised values", standardize(table)


@steps_of("pca")
def components(X: Array, m: int) -> Steps:
    centered = X - X.mean(axis=0)
    products = centered.T @ centered
    covariances = products / len(X), products / max(len(X) - 1, 1), products
    variances = np.linalg.eigvalsh(covariances[0])
    yield "the mean of each column", X.mean(axis=0)
    yield "the centred points", centered
    yield "the covariance matrix", *covariances
    yield "the variance along each axis", variances, variances[::-1]


@steps_of("tf_idf")
def word_weights(counts: Array) -> Steps:
    documents = np.count_nonzero(counts, axis=0)
    rarity = np.log(len(counts) / documents.clip(min=1))
    lengths = np.linalg.norm(counts * rarity, axis=1)
    yield "the number of documents", len(counts)
    yield "whether a document uses a word", counts > 0
    yield "the number of documents that use each word", documents, documents.clip(min=1)
    yield "each word's idf", rarity * (documents > 0), rarity
    yield "each count times its word's idf", counts * rarity
    yield "the length of each weighted row", lengths, np.where(lengths > 0, lengths, 1)


@steps_of("clean_lines")
def receipts(lines: Array) -> Steps:
    is_sale = ((lines["quantity"] > 0) & (lines["paid"] > 0)).to_numpy()
    is_fuel = ((lines["quantity"] > 1000) | (lines["department"] == "FUEL")).to_numpy(bool)
    yield "whether a line is a sale", is_sale
    is_large = (lines["quantity"] > 1000).to_numpy()
    yield "whether a quantity is too large to be a count", is_large, is_large[is_sale]
    yield "whether a line is fuel", is_fuel, is_fuel[is_sale]
    yield "the cleaned quantities", np.where(is_fuel, 1, lines["quantity"])[is_sale]


@steps_of("household_features")
def households(lines: Array, today: int) -> Steps:
    own = lines.groupby("household")
    paid, discount = own["paid"].sum().to_numpy(), own["discount"].sum().to_numpy()
    yield "each household's last day", own["day"].max().to_numpy()
    yield "the number of each household's baskets", own["basket"].nunique().to_numpy()
    yield "all that each household paid", paid
    yield "each household's total discount", discount
    yield "each household's total before discounts", paid + discount


@steps_of("compressed_bits")
def bits(n_pixels: int, k: int) -> Steps:
    width = (int(k) - 1).bit_length()
    yield "the number of bits in one index", width
    yield "the number of bits in all the indices", width * int(n_pixels)
    yield "the number of bits in the palette", 24 * int(k)


@steps_of("psnr")
def noise(original: Array, restored: Array) -> Steps:
    gaps = np.subtract(original, restored, dtype=float)
    mean = np.mean(gaps**2)
    yield "the differences between the two pictures", gaps, -gaps
    yield "the squared differences", gaps**2
    yield "the sum of the squared differences", np.sum(gaps**2)
    yield "the number of values in a picture", gaps.size
    yield "the mean squared error over all pixels and channels", mean
    yield "the root of the mean squared error", np.sqrt(mean)
    yield "whether the pictures are equal", mean == 0
    yield "the peak value", 255
    yield "the square of the peak value", 255**2
    yield "the ratio inside the logarithm", 255**2 / mean, 255 / np.sqrt(mean)
