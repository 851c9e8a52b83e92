import numpy as np

from genewire.numeric.forests import Forest
from genewire.training.forest_training import booster, fit_forest


def test_the_stored_forest_gives_scikit_learns_probabilities():
    random = np.random.default_rng(0)
    values = np.column_stack((random.normal(size=(3000, 2)), random.integers(4, size=3000))).astype(np.float32)
    truth = values[:, 0] * values[:, 1] + values[:, 2] + random.normal(size=3000) > 1
    columns = dict(zip("abc", values.T, strict=True))
    ours = Forest(fit_forest("toy", columns, truth, trees=30, seed=1), "toy").probability(columns)
    np.testing.assert_allclose(
        ours, booster(trees=30, seed=1).fit(values, truth).predict_proba(values)[:, 1], atol=1e-5
    )
